import { defineJob } from 'blockframe';

export default defineJob({
  mapper: (batch) => batch.select('session_id', 'timestamp', 'game_time'),
  reducer: (rows) => [
    { session: rows.col('session_id').get(0), events: rows.length, time: rows.col('game_time').max() },
  ],
  groupCols: 'session_id',
  orderCols: 'timestamp',
});
