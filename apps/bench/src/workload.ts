import type { engine } from 'blockframe';

/** Typed arrays reach Python as NumPy arrays, and everything else as JSON does. */
export type Inputs = Record<string, unknown>;

/** A function that prepares what is not timed, and returns the call that is. */
export type Prepared = () => unknown;

export type PythonPeer = 'pandas' | 'bottleneck' | 'numpy' | 'encoders' | 'polars' | 'duckdb' | 'pyarrow';

/** Python code with the inputs as variables: an expression to time, or statements to run first and that expression. */
export type PythonCall = string | readonly [setup: string, expression: string];

/** `series` and `frame` of the bundle, which also put their result in the storage that `--storage` names. */
export type Builders = Pick<typeof engine, 'series' | 'frame'>;

/** The ratio to reach against the fastest peer of each family. */
export interface Goals {
  /** pandas, bottleneck, NumPy, category_encoders. */
  pandas?: number;
  /** Polars, DuckDB, pyarrow. */
  native?: number;
  /** Arquero. */
  js?: number;
}

export interface Workload<I extends Inputs = Inputs> {
  name: string;
  /** The public operations that this times, such as `series.sum`, `frame.merge`, `bn.nansum` or `readCsv`. */
  covers?: readonly string[];
  /** The sizes to run. */
  rows: readonly number[];
  inputs(rows: number): I;
  ours(inputs: I, builders: Builders): Prepared | Promise<Prepared>;
  python?: Partial<Record<PythonPeer, PythonCall>>;
  /** A peer named `arquero` counts towards the goal; any other, such as a plain loop, is only shown. */
  js?: Record<string, (inputs: I) => Prepared | Promise<Prepared>>;
  /** For all sizes or by size. Without it the goal is 2x pandas and 2x Arquero. */
  goals?: Goals | ((rows: number) => Goals);
  /** What must agree: the `values` row by row (the default), the values in `any order`, or just the `rows`' count. */
  compare?: 'values' | 'any order' | 'rows';
}

/** Infers the inputs' type for the callbacks. */
export const workload = <I extends Inputs>(definition: Workload<I>): Workload => definition as unknown as Workload;
