import { defineJob } from 'blockframe';

export default defineJob({
  mapper: (batch) => batch.select('game_session', 'timestamp', 'game_time'),
  reducer: (rows) => [
    { session: rows.col('game_session').get(0), events: rows.length, time: rows.col('game_time').max() },
  ],
  groupCols: 'game_session',
  orderCols: 'timestamp',
});
