import type { Allocate, Column } from '../column/column.ts';
import type { CustomDtype } from '../dtypes.ts';
import type { Distinct } from '../keys/distinct.ts';
import type { AnyEngine, FrameData, SeriesData } from '../types.ts';

/** A plain function. As a method it gets the receiver first; as a top-level function, the engine. */
export type PlainFunction = (first: never, ...rest: never[]) => unknown;

export type Options = Readonly<Record<string, unknown>>;

/** A reduction that `agg`, `apply`, `groupby` and `rolling` find by name. */
export interface Reducer {
  reduce(series: SeriesData, options?: Options): unknown;
  /** Optional, for speed: one value for each group in one go. Undefined leaves it to `reduce`. */
  reduceGroups?(series: SeriesData, groups: Distinct, options?: Options): Column | undefined;
  /** Optional, for speed: reducers that have the same function here run through it together, with no options. */
  reduceTogether?(series: SeriesData, names: readonly string[]): unknown[];
}

/** A file, a stream or bytes in memory, already decompressed. */
export interface ByteSource {
  /** What messages call it. */
  readonly name?: string;
  /** The caller's limit, for a format that has compression of its own. */
  readonly maxDecompressedBytes?: number;
  chunks(): AsyncIterable<Uint8Array>;
  bytes(): Promise<Uint8Array>;
}

export interface FileFormat {
  /** In lower case, with the dot. */
  readonly extensions: readonly string[];
  read?(engine: AnyEngine, source: ByteSource, options: Options): Promise<FrameData>;
  /** Turns one or more parts of a table, all with the same columns and dtypes, into the bytes of a file. */
  write?(parts: AsyncIterable<FrameData> | Iterable<FrameData>, options: Options): AsyncIterable<Uint8Array>;
}

/** What a plugin can register by name. The packages that use the last four slots export their types. */
export interface Slots {
  series: PlainFunction;
  frame: PlainFunction;
  groupBy: PlainFunction;
  rolling: PlainFunction;
  /** Properties of a Series that are computed on access, such as `str`. */
  accessors: PlainFunction;
  functions: PlainFunction;
  /** Members of the engine that need no engine, such as `bn`. */
  constants: unknown;
  reducers: Reducer;
  ufuncs: (value: number) => number;
  dtypes: CustomDtype;
  formats: FileFormat;
  kernels: unknown;
  passes: unknown;
  executors: unknown;
  encoders: unknown;
}

export type Contributions = { readonly [Slot in keyof Slots]?: Readonly<Record<string, Slots[Slot]>> };

/**
 * A plain object that adds to an engine. `Types` declares its methods for the compiler, under the keys
 * `series`, `frame`, `groupBy`, `rolling`, `functions` and `dtypes`.
 * @example const mine = (): Plugin<{ series: MySeries }> => ({ name: 'mine', series: { twice } });
 */
export interface Plugin<Types = unknown> extends Contributions {
  readonly name: string;
  /** The names of the plugins that must be in the same engine. */
  readonly requires?: readonly string[];
  readonly allocator?: Allocate;
  readonly $types?: Types;
}

/** The types of a list of plugins, intersected. */
export type TypesOf<Plugins> = Plugins extends readonly [Plugin<infer Types>, ...infer Rest]
  ? Types & TypesOf<Rest>
  : unknown;
