import { concatColumns } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Batch } from './rows.ts';

/** From this many fields on, a batch has so few rows that the objects around a piece outweigh its values. */
const WIDE = 2048;
const JOINED = 4;
const ENOUGH_ROWS = 512;

/** Adds a batch's piece to those of its column. In a wide table, small pieces of like size are joined. */
export function addPiece(pieces: Column[], piece: Column, { stride }: Batch): void {
  pieces.push(piece);
  while (stride >= 2 * WIDE && pieces.length >= JOINED) {
    const { length } = pieces.at(-JOINED)!;
    if (length >= ENOUGH_ROWS || length > 2 * pieces.at(-1)!.length) return;
    pieces.push(concatColumns(pieces.splice(-JOINED)));
  }
}
