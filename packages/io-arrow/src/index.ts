export { ioArrow } from './plugin.ts';
export type { IoArrowFrame, IoArrowFunctions, IoArrowTypes } from './plugin.ts';
export { loadIpcCodec, readArrow, toArrow } from './arrow-calls.ts';
export type { ArrowOptions, IpcCodec } from './arrow-calls.ts';
export { assembleParquet, encodeRowGroup, readParquet, toParquet } from './parquet-calls.ts';
export type { ParquetOptions } from './parquet-calls.ts';
export type { RowGroup } from './parquet/row-group.ts';
export type { ReadOptions } from './reading.ts';
