import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bf, cycle, LONG, withCode } from './engine.ts';

async function pause(ticks: number) {
  for (let i = 0; i < ticks; i++) await null;
}

test('results keep their order whenever the calls finish, within the concurrency limit', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(9), { maxLength: 30 }),
      fc.integer({ min: 1, max: 5 }),
      async (delays, concurrency) => {
        let running = 0;
        let most = 0;
        const progress: number[] = [];
        const call = async ({ delay }: { delay: number }) => {
          most = Math.max(most, ++running);
          await pause(delay + 1);
          running--;
          return delay * 2;
        };
        const got = await bf
          .frame({ delay: delays })
          .applyAsync(call, { concurrency, onProgress: ({ done }) => progress.push(done) });
        expect(got.toArray()).toEqual(delays.map((delay) => delay * 2));
        expect(most).toBe(Math.min(concurrency, delays.length));
        expect(progress).toEqual(delays.map((_, i) => i + 1));
      },
    ),
  );
});

test('a long Series expands, and with pure calls once a value', async () => {
  const words = cycle(['a', 'bc', 'def'], LONG);
  let calls = 0;
  const measure = async (word: string | null) => (calls++, { size: word!.length });
  for (const pure of [false, true]) {
    const got = await bf.series(words, { dtype: 'category' }).applyAsync(measure, { pure, resultType: 'expand' });
    expect(got.toColumns()).toEqual({ size: words.map((word) => word.length) });
  }
  expect(calls).toBe(LONG + 3);
});

test('a rejection names its row and starts no more calls', async () => {
  const started: number[] = [];
  const call = (x: number) => (started.push(x), x === 1 ? Promise.reject('down') : pause(9));
  const result = bf.series([0, 1, 2, 3], { name: 'id' }).applyAsync(call, { concurrency: 2 });
  await expect(result).rejects.toMatchObject(withCode('CALLBACK_FAILED', { row: 1, column: 'id', cause: 'down' }));
  expect(started).toEqual([0, 1]);
});

test('an abort rejects even while a call hangs, and before any call', async () => {
  const controller = new AbortController();
  let calls = 0;
  const run = () =>
    bf.series([1, 2, 3]).applyAsync(() => new Promise(() => calls++), { concurrency: 1, signal: controller.signal });
  const result = run();
  controller.abort('enough');
  await expect(result).rejects.toBe('enough');
  await expect(run()).rejects.toBe('enough');
  expect(calls).toBe(1);
});
