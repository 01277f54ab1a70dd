import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildFrame, tableCases } from '@blockframe/testing';
import { python } from '../../../test/python.ts';
import { bf, closeTo, encoderOf, samples, wordsFrame } from './engine.ts';
import type { AnyFrame } from './engine.ts';

const ENCODE = `
  import re, category_encoders as ce
  classes = {name.lower(): getattr(ce, name) for name in ce.__all__}
  # The library's own search for the variance between categories can stall at its starting point.
  import scipy.optimize
  def search(loss, args, **_):
      best = scipy.optimize.minimize_scalar(loss, bounds=(0, 10), args=tuple(np.float64(a) for a in args), options={"xatol": 1e-9}).x
      loss(best, *args)
      return scipy.optimize.OptimizeResult(x=[best])
  scipy.optimize.minimize = search
  def run(c):
      options = {re.sub("[A-Z]", lambda m: "_" + m[0].lower(), name): value for name, value in c["options"].items()}
      if c["kind"] == "hashing": options["max_process"] = 1
      if "hierarchy" in options: options["hierarchy"] = {"c": {k: tuple(v) for k, v in options["hierarchy"]["c"].items()}}
      frame = lambda words: pd.DataFrame({"c": pd.Series(words, dtype="str")})
      encoder = classes[c["kind"].lower() + "encoder"](cols=["c"], **options)
      return encoder.fit(frame(c["train"]), pd.Series(c["y"])).transform(frame(c["test"]))`;

const policies = (unknown: string[] = [], missing: string[] = []) => ({
  handleUnknown: fc.constantFrom('value', 'return_nan', ...unknown),
  handleMissing: fc.constantFrom('value', 'return_nan', ...missing),
});
const levels = policies(['indicator'], ['indicator']);
const weight = fc.constantFrom(0.5, 1, 3);

const OPTIONS: Record<string, Record<string, fc.Arbitrary<unknown>>> = {
  ordinal: policies(),
  oneHot: { ...policies(['indicator'], ['ignore']), useCatNames: fc.boolean(), dropInvariant: fc.boolean() },
  count: { normalize: fc.boolean(), minGroupSize: fc.constantFrom(null, 3, 6) },
  binary: policies(),
  baseN: { ...policies(), base: fc.integer({ min: 1, max: 5 }) },
  hashing: { nComponents: fc.integer({ min: 1, max: 12 }), hashMethod: fc.constantFrom('md5', 'sha1') },
  helmert: levels,
  sum: levels,
  backwardDifference: levels,
  target: { ...policies(), smoothing: weight, minSamplesLeaf: fc.nat(5) },
  mEstimate: { ...policies(), m: weight },
  jamesStein: { ...policies(), model: fc.constantFrom('independent', 'pooled', 'beta') },
  leaveOneOut: policies(),
  catBoost: { ...policies(), a: weight },
  woe: { ...policies(), regularization: weight },
};

const rich = samples.filter(({ train }) => new Set(train.filter(Boolean)).size > 1);

function compare(
  kind: string,
  inputs: typeof samples,
  choices: Record<string, fc.Arbitrary<unknown>>,
  tolerance?: number,
) {
  const cases = fc
    .sample(fc.tuple(inputs, fc.record(choices)), 80)
    .map(([sample, options]) => ({ ...sample, kind, options }));
  const answers = python(ENCODE, cases);
  cases.forEach((sample, i) => {
    const got = encoderOf(kind, sample.options)
      .fit(wordsFrame(sample.train), sample.y)
      .transform(wordsFrame(sample.test))
      .toColumns();
    const detail = JSON.stringify({ sample, got, want: answers[i] });
    expect(Object.keys(got), detail).toEqual(Object.keys(answers[i]));
    for (const name in got) expect(closeTo(got[name], answers[i][name], tolerance), detail).toBe(true);
  });
}

test.each(Object.keys(OPTIONS))('%s agrees with category_encoders', (kind) => compare(kind, rich, OPTIONS[kind]));

test('a target hierarchy agrees with category_encoders', () => {
  const hierarchy = fc.constant({ c: { first: ['a', 'b'], second: ['é', 'd', 'e'] } });
  const inBothGroups = samples.map((sample) => ({
    ...sample,
    train: ['a', 'b', 'd', ...sample.train.slice(3).map((word) => word ?? 'e')],
  }));
  compare('target', inBothGroups, { hierarchy, smoothing: weight, minSamplesLeaf: fc.nat(5) });
});

test('the binary model of jamesStein agrees, once its search converges', () =>
  compare('jamesStein', rich, { model: fc.constant('binary') }, 1e-3));

test('scalers and imputers agree with scikit-learn', () => {
  const code = `
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import MinMaxScaler, StandardScaler
    def run(x):
        steps = [StandardScaler(), MinMaxScaler(), *(SimpleImputer(strategy=s) for s in ["mean", "median", "most_frequent"])]
        return [step.fit_transform(np.array(x, dtype=float)[:, None])[:, 0] for step in steps]`;
  const cases = fc
    .sample(
      fc.array(
        fc.oneof(
          fc.nat(20).map((x) => x / 4),
          fc.constant(NaN),
        ),
        { maxLength: 30 },
      ),
      80,
    )
    .map((x) => [1, ...x]);
  const answers = python(code, cases);
  const imputers = (['mean', 'median', 'most_frequent'] as const).map((strategy) =>
    bf.encoder('imputer', { strategy }),
  );
  cases.forEach((x, i) =>
    [bf.encoder('standardScaler'), bf.encoder('minMaxScaler'), ...imputers].forEach((step, k) =>
      expect(closeTo(step.fitTransform(bf.frame({ x })).toColumns().x, answers[i][k]), `${k}: ${x}`).toBe(true),
    ),
  );
});

test('NumPy loads our npy files', () => {
  const small = { value: fc.nat(127), gaps: false };
  const options = fc.record({
    dtype: fc.constantFrom('float64', 'float32', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32'),
    order: fc.constantFrom('C', 'F'),
  });
  const frames = tableCases({
    a: { dtypes: ['int8', 'float32'], ...small },
    b: { dtypes: ['int64', 'float16'], ...small },
  });
  const cases = fc.sample(
    fc.tuple(
      frames.map((table) => buildFrame(bf, table) as AnyFrame),
      options,
    ),
    100,
  );
  const code = `
    import io
    def run(data):
        matrix = np.load(io.BytesIO(bytes(data)), allow_pickle=False)
        return [str(matrix.dtype), matrix.shape, matrix]`;
  expect(
    python(
      code,
      cases.map(([df, settings]) => df.toNpy(settings)),
    ),
  ).toEqual(cases.map(([df, { dtype }]) => [dtype, df.shape, df.toRecords().map(Object.values)]));
});
