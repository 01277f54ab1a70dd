import fc from 'fast-check';
import { buildSeries, columnCases, STORAGES } from './columns.ts';
import type { SeriesLike } from './engine-like.ts';
import { ORDERED_DTYPES } from './values.ts';

/** What the check needs to know of a plugin's own data, because it cannot guess it. */
export interface PluginSamples {
  /** Values of each dtype that the plugin registers. */
  dtypes?: Record<string, readonly unknown[]>;
  /** For each Series method: the values and dtype to call it on, and its arguments. */
  series?: Record<string, { values: readonly unknown[]; dtype?: string; args?: readonly unknown[] }>;
  /** For each DataFrame method: the columns to call it on, and its arguments. */
  frame?: Record<string, { columns: Columns; args?: readonly unknown[] }>;
  /** For each file format that reads and writes: a table that it can hold. */
  formats?: Record<string, Columns>;
  /** For each optimizer pass: a table that it changes. */
  passes?: Record<string, Columns>;
}

type Columns = Record<string, readonly unknown[]>;

interface Table extends SeriesLike {
  engine: unknown;
  length: number;
  dtype: string;
  slice(start?: number, end?: number): Table;
  asStorage(storage: string): Table;
  toArray(): unknown[];
  toColumns(): Columns;
  optimize?(): Table;
}

interface Engine {
  series(values: unknown, options?: unknown): Table;
  frame(columns: Columns): Table;
}

interface Format {
  read?(engine: Engine, source: object, options: object): Promise<Table>;
  write?(parts: Table[], options: object): AsyncIterable<Uint8Array>;
}

interface Pass {
  rewrite?(column: unknown, context: unknown): unknown;
}

interface Plugin extends Partial<Record<Exclude<keyof PluginSamples, 'formats'>, object>> {
  name: string;
  reducers?: Record<string, { reduce(series: Table): unknown }>;
  formats?: Record<string, Format>;
  passes?: Record<string, Pass>;
}

/** A result as text that tells NaN, -0 and bigints apart. Numbers may differ by rounding between storages. */
function fingerprint(result: unknown): string {
  const table = result as Partial<Table> | null | undefined;
  const plain = table?.toColumns?.() ?? table?.toArray?.() ?? result;
  return fc.stringify(typeof plain === 'number' ? Number(plain.toPrecision(12)) : plain);
}

function demand(holds: boolean, rule: string): void {
  if (!holds) throw new Error(rule);
}

function demandSame(got: unknown, wanted: unknown, rule: string): void {
  demand(fingerprint(got) === fingerprint(wanted), `${rule}: got ${fingerprint(got)}, not ${fingerprint(wanted)}.`);
}

/** The result of a call, which may refuse its input with a BlockframeError but must leave it as it was. */
function outcome(input: Table, call: (input: Table) => unknown, mayRefuse: boolean): unknown {
  const before = fingerprint(input);
  try {
    const result = call(input);
    const { engine = input.engine } = (result ?? {}) as Partial<Table>;
    demand(engine === input.engine, "A result must be built with its input's engine (makeSeries, makeFrame).");
    return result;
  } catch (error) {
    if (mayRefuse && (error as Error).name === 'BlockframeError') return { refused: (error as { code: string }).code };
    throw error;
  } finally {
    demand(fingerprint(input) === before, 'It must not change its input.');
  }
}

function checkStorages(input: Table, call: (input: Table) => unknown, mayRefuse: boolean): void {
  const wanted = outcome(input, call, mayRefuse);
  for (const storage of STORAGES) {
    demandSame(
      outcome(input.asStorage(storage), call, mayRefuse),
      wanted,
      `It must give the same answer in ${storage} storage`,
    );
  }
}

function checkMethod(input: Table, name: string, args: readonly unknown[] = []): void {
  const call = (on: Table): unknown =>
    (on as unknown as Record<string, (...args: unknown[]) => unknown>)[name](...args);
  checkStorages(input, call, false);
  for (const part of [input.slice(1), input.slice(0, 0)]) checkStorages(part, call, true);
}

function checkDtype(engine: Engine, dtype: string, values: readonly unknown[]): void {
  const series = engine.series([...values, null], { dtype });
  demand(series.dtype === dtype, 'Its name must be the key that it is registered under.');
  demandSame(series, [...values, null], 'Decoding must give back what was encoded');
}

async function checkFormat(engine: Engine, format: Format, columns: Columns): Promise<void> {
  const table = engine.frame(columns);
  for (const parts of [[table], [table.slice(0, 1), table.slice(1).asStorage('dictionary')]]) {
    const written: number[] = [];
    for await (const chunk of format.write!(parts, {})) for (const byte of chunk) written.push(byte);
    const source = {
      bytes: async () => Uint8Array.from(written),
      async *chunks(): AsyncGenerator<Uint8Array> {
        for (const byte of written) yield Uint8Array.of(byte);
      },
    };
    demandSame(
      await format.read!(engine, source, {}),
      table,
      `A table written in ${parts.length} part(s) must read back`,
    );
  }
}

function checkPass(engineWith: (pass: Pass) => Engine, pass: Pass, columns: Columns): void {
  let hasRewritten = false;
  const rewrite: Pass['rewrite'] = (column, context) => {
    const result = pass.rewrite!(column, context);
    hasRewritten ||= (result ?? column) !== column;
    return result;
  };
  const table = engineWith(pass.rewrite ? { ...pass, rewrite } : pass).frame(columns);
  demand(table.optimize !== undefined, 'Checking a pass needs memoryOptimizer() in the engine.');
  checkStorages(table, (input) => input.optimize!(), false);
  demandSame(table.optimize!(), table, 'It must keep every value');
  demand(hasRewritten || !pass.rewrite, 'Give a sample that it changes.');
}

/**
 * Checks a plugin against what every user of an engine relies on: it loads, its answers do not depend on storage,
 * it changes no input, it refuses with a BlockframeError, and its dtypes, formats and passes lose nothing.
 * It rejects with the first broken rule. `base` is an engine with the plugins that this one needs.
 * @example await checkPlugin(createEngine(nanops()), mine(), { series: { twice: { values: [1, null] } } });
 */
export async function checkPlugin(
  base: { use(plugin: never): unknown },
  candidate: { name: string },
  samples: PluginSamples = {},
): Promise<void> {
  const plugin = candidate as Plugin;
  const engine = base.use(plugin as never) as Engine;
  const check = async (slot: string, name: string, run: () => unknown): Promise<void> => {
    try {
      await run();
    } catch (cause) {
      const reason = (((cause as Error).cause ?? cause) as Error).message;
      throw new Error(`Plugin "${plugin.name}", ${slot}.${name}: ${reason}`, { cause });
    }
  };
  const eachSample = async <Slot extends keyof PluginSamples>(
    slot: Slot,
    names: string[],
    run: (name: string, sample: NonNullable<PluginSamples[Slot]>[string]) => unknown,
  ): Promise<void> => {
    for (const name of names) {
      const sample = samples[slot]?.[name];
      await check(slot, name, () =>
        sample ? run(name, sample as never) : demand(false, `Give a sample for it under "${slot}".`),
      );
    }
  };
  const namesIn = (slot: keyof PluginSamples): string[] => Object.keys(plugin[slot] ?? {});
  const twoWay = namesIn('formats').filter((name) => plugin.formats![name].read && plugin.formats![name].write);

  await eachSample('dtypes', namesIn('dtypes'), (name, values) => checkDtype(engine, name, values));
  await eachSample('series', namesIn('series'), (name, { values, dtype, args }) =>
    checkMethod(engine.series(values, { dtype }), name, args),
  );
  await eachSample('frame', namesIn('frame'), (name, { columns, args }) =>
    checkMethod(engine.frame(columns), name, args),
  );
  await eachSample('formats', twoWay, (name, columns) => checkFormat(engine, plugin.formats![name], columns));
  await eachSample('passes', namesIn('passes'), (name, columns) => {
    const engineWith = (pass: Pass): Engine =>
      base.use({ ...plugin, passes: { ...plugin.passes, [name]: pass } } as never) as Engine;
    checkPass(engineWith, plugin.passes![name], columns);
  });
  for (const [name, reducer] of Object.entries(plugin.reducers ?? {})) {
    const property = fc.property(columnCases({ dtypes: ORDERED_DTYPES }), (column) =>
      checkStorages(buildSeries(engine, column), (series) => reducer.reduce(series), true),
    );
    await check('reducers', name, () => fc.assert(property, { seed: fc.readConfigureGlobal().seed ?? 1 }));
  }
}
