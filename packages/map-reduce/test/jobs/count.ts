import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { bf, total } from '../engine.ts';

interface Params {
  /** What goes wrong on the word `stop`, in which stage, and whether only until this file exists. */
  fault: { kind: 'exit' | 'crash' | 'throw' | 'hang'; stage: string; once?: string } | null;
  log: string | null;
}

async function misbehave(stage: string, words: string[], { fault }: Params) {
  if (fault?.stage !== stage || !words.includes('stop') || (fault.once && existsSync(fault.once))) return;
  if (fault.once) writeFileSync(fault.once, '');
  if (fault.kind === 'throw') throw Object.assign(new RangeError('no stopping'), { code: 'E_STOP' });
  if (fault.kind === 'exit') process.exit(3);
  if (fault.kind === 'crash') setTimeout(() => JSON.parse('{'));
  await new Promise(() => setInterval(() => undefined, 1000));
}

class Splitter {
  params: Params;
  constructor(params: Params) {
    this.params = params;
    if (params.log) appendFileSync(params.log, '(');
  }
  async call(batch) {
    const words = batch
      .col('text')
      .toArray()
      .flatMap((line) => line.split(' '));
    await misbehave('mapper', words, this.params);
    return words.map((word) => ({ word, count: 1 }));
  }
  close() {
    if (this.params.log) appendFileSync(this.params.log, ')');
  }
}

export default bf.defineJob<Params>({
  engine: bf,
  params: { fault: null, log: null },
  mapper: bf.withRunningOptions({ memory: '100MB' }, Splitter),
  async reducer(group, { params }) {
    const word = group.col('word').get(0);
    await misbehave('reducer', [word], params);
    return [{ word, count: total(group, 'count') }];
  },
  groupCols: 'word',
  batchRows: 10,
});
