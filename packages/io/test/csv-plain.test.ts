import { expect, test, vi } from 'vitest';

test('the reader gives the same table without WebAssembly', async () => {
  const text = `n,x,s\r\n${Array.from({ length: 3000 }, (_, i) => `${i - 9},${i / 7},${i % 5 ? `"é ""${i % 11}"""` : ''}`).join('\r\n')}`;
  const fast = (await import('./engine.ts')).bf.readCsv(text);
  vi.resetModules();
  vi.stubGlobal('WebAssembly', undefined);
  const plain = (await import('./engine.ts')).bf.readCsv(text);
  vi.unstubAllGlobals();
  expect(plain.toColumns()).toEqual(fast.toColumns());
  // Only the kernels make dictionaries, which shows that each path ran.
  expect([fast.data[2].codes !== null, plain.data[2].codes !== null]).toEqual([true, false]);
});
