import { defineJob } from 'blockframe';
import { gate } from './gate.ts';

export default defineJob({
  params: { gates: null },
  mapper: async (batch, { params }) => (await gate('map', params), batch.unpackJson('event_data')),
  reducer: async (session, { params }) => (await gate('reduce', params), session.tail(5)),
  groupCols: 'game_session',
  orderCols: 'timestamp',
});
