import { concat, defineJob } from 'blockframe';
import { gate } from './gate.ts';

/** Keeps a group's first rows, which is all that the reducer looks at. */
class FirstRows {
  batches = [];
  call(batch, { end }) {
    this.batches.push(batch);
    if (end) return concat(this.batches).head(400);
  }
}

/** Its answer changes with the order of the rows. */
class Trace {
  seen = 0;
  trace = 0;
  async call(batch, { end, params }) {
    await gate('reduce', params);
    for (const id of batch.col('id').toArray()) if (this.seen++ < 400) this.trace = (31 * this.trace + id) % 1_000_003;
    if (end) return [{ name: batch.col('name').get(0), big: batch.col('big').get(0), trace: this.trace }];
  }
}

export default defineJob({
  params: { gates: null },
  mapper: async (batch, { params }) => (await gate('map', params), batch),
  combiner: FirstRows,
  reducer: Trace,
  groupCols: ['name', 'big'],
  orderCols: 'time',
  ascending: false,
  batchRows: 100,
  reducerDtypes: { big: 'bigint64' },
});
