import { sliceColumn } from '@blockframe/core/kit';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { snappyCompressor } from 'hysnappy';
import { joinBytes } from '../bytes.ts';
import type { Layout, Part } from '../layout.ts';
import { writeColumn } from './write-column.ts';
import type { ColumnChunk } from './write-column.ts';

export type Compression = 'snappy' | 'none';

/** Some rows of a table, encoded. It is plain data: post it to another thread, and transfer `bytes.buffer`. */
export interface RowGroup {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly rows: number;
  readonly compression: Compression;
  readonly layout: Layout;
  readonly chunks: readonly ColumnChunk[];
}

let compressSnappy: ((page: Uint8Array) => Uint8Array) | undefined;

function startSnappy(): (page: Uint8Array) => Uint8Array {
  try {
    return snappyCompressor();
  } catch {
    // WebAssembly is missing or forbidden.
    return snappyCompress;
  }
}

export function rowGroupOf({ layout, data }: Part, compression: Compression, start: number, end: number): RowGroup {
  const compress = compression === 'none' ? (page: Uint8Array) => page : (compressSnappy ??= startSnappy());
  const pages: Uint8Array[] = [];
  const chunks = data.map((column, i) =>
    writeColumn(sliceColumn(column, start, end), layout.columns[i], compress, pages),
  );
  return { bytes: joinBytes(pages), rows: end - start, compression, layout, chunks };
}
