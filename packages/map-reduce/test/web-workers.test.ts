import { afterEach, expect, test, vi } from 'vitest';
import { bf } from './engine.ts';

afterEach(() => vi.unstubAllGlobals());

/** Workers that live in this thread: each serves the job on one end of a channel. */
function workersOf(job, fails = (_message) => false) {
  const workers = [];
  const start = () => {
    const { port1, port2 } = new MessageChannel();
    vi.stubGlobal('self', port2);
    bf.serveJob(job);
    const worker = {
      ended: false,
      addEventListener: port1.addEventListener.bind(port1),
      postMessage: (message) => (fails(message) ? port1.dispatchEvent(new Event('error')) : port1.postMessage(message)),
      terminate() {
        worker.ended = true;
        port1.close();
      },
    };
    workers.push(worker);
    return worker;
  };
  return { start, workers };
}

const df = bf.frame({ k: Array.from({ length: 50 }, (_, i) => i % 5) });
const job = {
  mapper: (batch) => batch,
  reducer: (group) => [{ k: group.col('k').get(0), rows: group.length }],
  batchRows: 4,
};

test('workers give the inline result, even if one dies, and are all ended', async () => {
  let tasks = 0;
  const { start, workers } = workersOf(job, () => ++tasks === 4);
  expect((await bf.runJob(start, df, { threads: 2 })).toRecords()).toEqual((await bf.runJob(job, df)).toRecords());
  expect(workers.map(({ ended }) => ended)).toEqual([true, true, true]);
});

test('a worker that always dies fails the job', async () => {
  await expect(bf.runJob(workersOf(job, () => true).start, df)).rejects.toMatchObject({ code: 'WORKER_DIED' });
});
