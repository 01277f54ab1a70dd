import { writeSync } from 'node:fs';
import { defineJob } from 'blockframe';
import { gate } from './gate.ts';

function refuseStop(word: string) {
  if (word === 'stop') throw Object.assign(new RangeError(`no stopping\n${'é'.repeat(5000)}`), { code: 'E_STOP' });
}

export default defineJob({
  params: { gates: null, fault: null },
  async mapper(batch, { params }) {
    await gate('map', params);
    if (params.fault === 'exit') process.exit(0);
    if (params.fault === 'noise') {
      console.log('0\t0\t0\tnoise');
      writeSync(1, 'more noise');
    }
    const lines = batch.col('text').toArray();
    return lines.flatMap((line) => line?.split(' ') ?? [null]).map((word) => ({ word }));
  },
  async reducer(group, { params }) {
    await gate('reduce', params);
    const word = group.col('word').get(0);
    if (params.fault === 'throw') refuseStop(word);
    return [{ word, count: group.length }];
  },
});
