// Each input row stands for many mapped rows, so that a large shuffle needs no large input.
import { defineJob, frame } from 'blockframe';

export const ROWS_A_SEED = 1000;

const mix = (n) => Math.imul(n ^ (n >>> 15), 0x85ebca6b) >>> 0;

function mapper(batch, { params: { keys, skewed, padding, rounds } }) {
  const columns = { key: [], id: [], text: [] };
  for (const seed of batch.col('seed').toArray()) {
    for (let id = seed * ROWS_A_SEED; id < (seed + 1) * ROWS_A_SEED; id++) {
      let hash = id;
      for (let round = 0; round < rounds; round++) hash = mix(hash + round);
      columns.key.push(skewed && id % 2 === 0 ? 'heavy' : `key ${(id * 7919) % keys}`);
      columns.id.push(id);
      columns.text.push(hash.toString(36).padEnd(padding, '.'));
    }
  }
  return frame(columns);
}

class Checker {
  rows = 0;
  last = -1;

  call(batch, { end }) {
    for (const id of batch.col('id').toArray()) {
      if (id <= this.last) throw new Error(`Row ${id} came after row ${this.last}.`);
      this.last = id;
    }
    this.rows += batch.length;
    if (end) return [{ key: batch.col('key').get(0), rows: this.rows }];
  }
}

export default defineJob({
  params: { keys: 1000, skewed: false, padding: 0, rounds: 0 },
  mapper,
  mapperBatchRows: 4,
  reducer: Checker,
  groupCols: 'key',
});
