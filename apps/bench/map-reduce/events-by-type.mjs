// The job that the workload of the map-reduce command runs on the event log.
import { defineJob } from 'blockframe';

class Total {
  time = 0;

  call(batch, { end }) {
    this.time += batch.col('game_time').sum();
    if (end) return [{ type: batch.col('type').get(0), game_time: this.time }];
  }
}

export default defineJob({ mapper: (batch) => batch.select('type', 'game_time'), reducer: Total, groupCols: 'type' });
