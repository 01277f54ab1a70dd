// What a reader of JSON files is built from. Programs that only use blockframe need none of it.
export { DocumentTable } from './documents.ts';
export { NORMALIZE_OPTIONS } from './normalize.ts';
export { MAX_COLUMNS } from './options.ts';
export { copyBytes, grown } from './text/pool.ts';
export { MAX_VALUE_BYTES } from './text/scanner.ts';
export { entriesOfSpan, parseSpan, shapeOfSpan } from './text/spans.ts';
export type { JsonSpan } from './text/spans.ts';
export { JsonSource, skipSpace } from './text/syntax.ts';
