export { jsonNormalizePlugin } from './plugin.ts';
export type { JsonNormalizeFrameMethods, JsonNormalizeFunctions, JsonNormalizeTypes } from './plugin.ts';

export { explode } from './explode.ts';
export type { Exploded, ExplodeOptions } from './explode.ts';
export { jsonNormalize } from './normalize.ts';
export type { JsonNormalizeInput, JsonNormalizeOptions } from './normalize.ts';
export { unpackJson } from './unpack.ts';
export type { UnpackJsonOptions } from './unpack.ts';
export type { BadRow, BadRowOptions, FlattenOptions, ListMode } from './options.ts';
export type { RecordPathOptions } from './record-path.ts';

// For input that comes in chunks.
export { holdsJsonObjects, JSON_SAMPLE, summarizeJsonChunk, unpackJsonChunk } from './chunks.ts';
export type { JsonChunk, JsonChunkOptions, JsonChunkSummary } from './chunks.ts';
export type { FlatColumns } from './paths.ts';
export { mergeJsonSummaries } from './schema.ts';
export type { JsonField, JsonSchema, JsonSummary } from './schema.ts';
export { replaceByFields } from './unpack.ts';
