import { BATCH_UNITS, splitBatch } from './batches.ts';
import type { Batch } from './batches.ts';
import { BLOCK_ROWS } from './desk.ts';
import type { Returned } from './desk.ts';

/** The parts of a generated loop that join each `result` to the ones before, for as long as they are strings. */
export const JOINING = {
  setUp: `const bounds = joiner?.bounds; let joined = '', joinedRows = joiner ? 0 : -1;`,
  statements: `
    if (typeof result === 'string' && row === joinedRows && joined.length + result.length <= ${BATCH_UNITS}) {
      joined += result;
      bounds[++joinedRows] = joined.length;
      continue;
    }`,
  tearDown: `if (joiner) { joiner.text = joined; joiner.rows = joinedRows; }`,
};

/** Takes the strings that a loop joins as they are returned, which saves storing each and reading it again. */
export class Joiner {
  text = '';
  rows = 0;
  readonly bounds: Int32Array = new Int32Array(BLOCK_ROWS + 1);

  batch(): Batch {
    return { text: this.text, bounds: this.bounds.subarray(0, this.rows + 1) };
  }

  /** For a block that was joined only in part: puts those strings with the rest of its `count` values. */
  undo(returned: Returned, count: number): void {
    const others = (returned.others ??= new Array<unknown>(count));
    splitBatch(this.batch()).forEach((text, row) => (others[row] = text));
    returned.strings += this.rows;
  }
}
