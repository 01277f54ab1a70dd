import { spawnSync } from 'node:child_process';

/** JSON with tags for what it lacks; python.py reads and writes the same ones. */
function replacer(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (original instanceof Date) return { $date: original.getTime() };
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (typeof value !== 'number' || (Number.isFinite(value) && !Object.is(value, -0))) return value;
  return { $number: Object.is(value, -0) ? '-0' : String(value) };
}

function reviver(_: string, value: Record<string, string> | null): unknown {
  if (value?.$number !== undefined) return Number(value.$number);
  if (value?.$bigint !== undefined) return BigInt(value.$bigint);
  return value?.$date === undefined ? value : new Date(value.$date);
}

/**
 * Runs `code`, which defines `run(case)`, once on each case in one Python process that has `np` and `pd`.
 * Arrays and Series come back as lists, frames as `{ name: list }`, and NA and NaT as null. An exception comes
 * back as `{ error }`. Draw the cases with `fc.sample`.
 * @example python('def run(c): return pd.Series(c, dtype="float64").sum()', [[1, NaN]]) // [1]
 */
export function python(code: string, cases: readonly unknown[]) {
  const { stdout, stderr, status } = spawnSync(process.env.BLOCKFRAME_PYTHON!, [`${import.meta.dirname}/python.py`], {
    input: JSON.stringify({ code, cases }, replacer),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`Python failed:\n${stderr}`);
  return JSON.parse(stdout, reviver);
}
