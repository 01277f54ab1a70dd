// Modules that their packages ship without types beside them.
declare module '@uwdata/flechette/src/constants.js' {
  export * from '@uwdata/flechette/dist/types/constants.js';
}
declare module '@uwdata/flechette/src/data-types.js' {
  export * from '@uwdata/flechette/dist/types/data-types.js';
}
declare module '@uwdata/flechette/src/decode/decode-ipc.js' {
  export * from '@uwdata/flechette/dist/types/decode/decode-ipc.js';
}
declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  export * from '@uwdata/flechette/dist/types/decode/table-from-ipc.js';
}
declare module '@uwdata/flechette/src/encode/builder.js' {
  export * from '@uwdata/flechette/dist/types/encode/builder.js';
}
declare module '@uwdata/flechette/src/encode/dictionary-batch.js' {
  export * from '@uwdata/flechette/dist/types/encode/dictionary-batch.js';
}
declare module '@uwdata/flechette/src/encode/footer.js' {
  export * from '@uwdata/flechette/dist/types/encode/footer.js';
}
declare module '@uwdata/flechette/src/encode/message.js' {
  export * from '@uwdata/flechette/dist/types/encode/message.js';
}
declare module '@uwdata/flechette/src/encode/metadata.js' {
  export * from '@uwdata/flechette/dist/types/encode/metadata.js';
}
declare module '@uwdata/flechette/src/encode/record-batch.js' {
  export * from '@uwdata/flechette/dist/types/encode/record-batch.js';
}
declare module '@uwdata/flechette/src/encode/schema.js' {
  export * from '@uwdata/flechette/dist/types/encode/schema.js';
}
declare module 'hyparquet-compressors/src/brotli.js' {
  export function decompressBrotli(input: Uint8Array, size: number): Uint8Array;
}
declare module 'hyparquet-compressors/src/gzip.js' {
  export function gunzip(input: Uint8Array, output: Uint8Array): Uint8Array;
}
