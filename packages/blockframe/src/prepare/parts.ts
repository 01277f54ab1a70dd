import type { AnyEngine, FrameData } from '@blockframe/core';
import { compactDictionary, gapsColumn, makeFrame, rangeLabels, sliceColumn, sliceLabels } from '@blockframe/core/kit';
import type { Column, Labels } from '@blockframe/core/kit';
import { conformColumn } from '@blockframe/memory-optimizer';
import type { OptimizationPlan } from '@blockframe/memory-optimizer';
import type { Chunk } from './chunk.ts';

const MOST_PART_ROWS = 1 << 18;
const MOST_PART_BYTES = 1 << 26;

/** The rows of one part of a file. It follows from the table alone, so chunking cannot change the file's bytes. */
export function partRows({ rows, bytesBefore }: OptimizationPlan): number {
  return Math.max(Math.min(MOST_PART_ROWS, Math.floor((MOST_PART_BYTES * rows) / (bytesBefore + 1))), 1);
}

interface Piece {
  readonly chunk: Chunk;
  readonly start: number;
  readonly end: number;
}

function columnOf({ chunk, start, end }: Piece, name: string): Column {
  const column = chunk.columns.get(name);
  if (!column) return gapsColumn('float64', end - start);
  return end - start === chunk.rows ? column : compactDictionary(sliceColumn(column, start, end));
}

/** Recuts chunks into frames of `size` rows, held as the plan says. There is always at least one. */
export function* partsOf(
  engine: AnyEngine,
  chunks: Iterable<Chunk>,
  plan: OptimizationPlan,
  size: number,
  labels: Labels = rangeLabels(plan.rows),
): Generator<FrameData> {
  const names = plan.columns.map(({ name }) => name);
  let pieces: Piece[] = [];
  let first = 0;
  let next = 0;
  const finish = (): FrameData => {
    const data = plan.columns.map(({ name, target }) =>
      conformColumn(
        pieces.map((piece) => columnOf(piece, name)),
        target,
        name,
      ),
    );
    const part = makeFrame(engine, names, data, sliceLabels(labels, first, next));
    pieces = [];
    first = next;
    return part;
  };
  for (const chunk of chunks) {
    if (plan.rows === 0) pieces = [{ chunk, start: 0, end: 0 }];
    for (let start = 0; start < chunk.rows;) {
      const end = Math.min(chunk.rows, start + first + size - next);
      pieces.push({ chunk, start, end });
      next += end - start;
      start = end;
      if (next - first === size) yield finish();
    }
  }
  if (pieces.length > 0) yield finish();
}
