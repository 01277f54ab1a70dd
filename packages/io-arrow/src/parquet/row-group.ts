import { sliceColumn } from '@blockframe/core/kit';
import type { Layout, Part } from '../layout.ts';
import { writeColumn } from './write-column.ts';
import type { Codec, ColumnChunk } from './write-column.ts';

export interface GroupSummary {
  readonly rows: number;
  readonly codec: Codec;
  readonly layout: Layout;
  readonly chunks: readonly ColumnChunk[];
}

/** Some rows of a table, encoded. It is plain data: post it to another thread, and transfer `bytes.buffer`. */
export interface RowGroup extends GroupSummary {
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** A row group that stays on its thread, so that its pieces may be views of the frame's buffers. */
export interface LooseGroup extends GroupSummary {
  readonly pieces: Uint8Array[];
}

export function encodeRows({ layout, data }: Part, codec: Codec, start: number, end: number): LooseGroup {
  const pieces: Uint8Array[] = [];
  const chunks = data.map((column, i) =>
    writeColumn(sliceColumn(column, start, end), layout.columns[i], codec, pieces),
  );
  return { pieces, rows: end - start, codec, layout, chunks };
}
