import { head, slice } from '@blockframe/core';
import type { FrameData } from '@blockframe/core';
import { HEAD_ROWS } from './input.ts';
import type { BlockReader, Input } from './input.ts';

export const readFrameBlock: BlockReader<null, FrameData, null> = (_engine, _reading, frame) => ({
  frame,
  summary: null,
});

/** A frame's rows are taken to be of this size, to turn a block's bytes into rows. */
const ROW_BYTES = 64;

/** A table that is already in memory. It goes in slices, so that progress shows and a signal is heard. */
export function frameInput(
  frame: FrameData,
  blockBytes: number,
  file: string | undefined,
): Input<null, FrameData, null> {
  const { length } = frame.labels;
  const step = Math.ceil(blockBytes / ROW_BYTES);
  return {
    kind: 'frame',
    file,
    labels: frame.labels,
    async *blocks() {
      for (let start = 0; start === 0 || start < length; start += step) {
        yield { block: slice(frame, start, start + step), fraction: (start + step) / length };
      }
    },
    reading: () => null,
    head: (block) => head(block, HEAD_ROWS),
    settle: () => ({ columns: frame.columns.map((name) => ({ name })), stale: false, notices: [] }),
  };
}
