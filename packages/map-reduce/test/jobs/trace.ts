import { bf } from '../engine.ts';

/** Buffers a whole group and gives it back at the end. */
class Buffering {
  batches = [];
  call(batch, { end }) {
    this.batches.push(batch);
    if (end) return bf.concat(this.batches);
  }
}

class Tracing {
  ids = [];
  call(batch, { end }) {
    this.ids.push(...batch.col('id').toArray());
    if (end) return [{ ids: this.ids.join(' ') }];
  }
}

export const traceJob = ({ groupCols, order, batchRows, returns, combines }) =>
  bf.defineJob({
    engine: bf,
    mapper: (batch) => (returns === 'frame' ? batch : batch.toRecords()),
    combiner: combines ? Buffering : null,
    reducer: Tracing,
    groupCols,
    batchRows,
    ...(order === null ? {} : { orderCols: 't', ascending: order }),
  });

export default traceJob({ groupCols: ['b', 'a'], order: false, batchRows: 3, returns: 'records', combines: true });
