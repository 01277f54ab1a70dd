import { defineJob } from 'blockframe';
import { gate } from './gate.ts';

export default defineJob({
  params: { gates: null },
  async mapper(batch, { params }) {
    await gate('map', params);
    // With the fields last, the order of the columns does not depend on where the first batch ends.
    return batch.select(...batch.drop('event_data').columns, 'event_data').unpackJson('event_data');
  },
  reducer: async (session, { params }) => (await gate('reduce', params), session.tail(5)),
  groupCols: 'session_id',
  orderCols: 'timestamp',
});
