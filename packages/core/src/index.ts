export { createEngine } from './engine/engine.ts';
export type { EngineCore } from './engine/engine.ts';
export type { ByteSource, FileFormat, Options, Plugin, Reducer, TypesOf } from './engine/plugin.ts';
export type { Registry } from './engine/registry.ts';
export { isFrame, isSeries } from './engine/make.ts';
export { BlockframeError } from './errors.ts';
export type { Notice, NoticeHandler } from './notices.ts';
export type { CustomDtype, Dtype, DtypeValues, JsonValue, TypedArray } from './dtypes.ts';
export type { Storage } from './column/column.ts';
export type * from './types.ts';

export { series } from './series/create.ts';
export type { SeriesOptions } from './series/create.ts';
export { frame } from './frame/create.ts';
export type { FrameOptions } from './frame/create.ts';
export { concat } from './concat.ts';
export type { ConcatOptions } from './concat.ts';

export { head, slice, tail, take } from './rows.ts';
export type { Table } from './rows.ts';
export { dropna, filter } from './filter.ts';
export type { DropnaOptions } from './filter.ts';
export type { Mask, PositionList } from './positions.ts';
export { resetIndex, setIndex } from './index-labels.ts';
export {
  abs,
  add,
  asStorage,
  astype,
  div,
  eq,
  equals,
  fillna,
  ge,
  gt,
  isna,
  le,
  lt,
  mod,
  mul,
  ne,
  notna,
  pow,
  round,
  sub,
} from './operations.ts';

export { at, get, toArray, toFrame } from './series/access.ts';
export { nunique, unique, valueCounts } from './series/distinct.ts';
export type { ValueCountsOptions } from './series/distinct.ts';
export { and, not, or } from './series/logic.ts';
export type { Numeric, Operand, SeriesCore } from './series/series-methods.ts';

export { assign } from './frame/assign.ts';
export { consolidate } from './frame/blocks.ts';
export type { Block } from './frame/blocks.ts';
export type { FrameCore } from './frame/frame-methods.ts';
export { col } from './frame/names.ts';
export { toColumns, toRecords } from './frame/records.ts';
export { drop, expect, rename, select, selectDtypes } from './frame/select.ts';
export type { SelectDtypesOptions } from './frame/select.ts';
