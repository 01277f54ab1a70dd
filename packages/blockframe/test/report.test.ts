import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { formatReport } from '../src/cli/prepare-report.ts';
import { frame, prepare } from '../src/index.ts';

const stem = 'event_data.properties.device.operating_system.';
const columns = Array.from({ length: 30 }, (_, i) => [
  `${stem}field_${i}`,
  Array.from({ length: 300 }, (_, row) => row * i),
]);

test.each([72, 80, 100, 120])('the report fits %i columns, and long names stay distinct', async (width) => {
  const report = await prepare(frame(Object.fromEntries(columns)));
  const text = stripVTControlCharacters(formatReport(report, true, width));
  expect(Math.max(...text.split('\n').map((line) => line.length))).toBeLessThanOrEqual(width);
  expect(text).toContain('field_29');
});

test('narrowing a float does not change how text formats write it', () => {
  const df = frame({ single: [Math.fround(0.1), 0.5], half: [2 ** -14, 0.5] });
  const small = df.optimize();
  expect(small.dtypes).toEqual({ single: 'float32', half: 'float16' });
  expect([small.toCsv(), small.toNdjson()]).toEqual([df.toCsv(), df.toNdjson()]);
});

test('a clash of names says in which file', async () => {
  await expect(prepare('a,a.x\n"{""x"":1}",2\n', { name: 'log.csv' })).rejects.toThrow(
    /^log.csv: .* second column "a.x"/,
  );
});

test('an uncut input may grow as its encoding is converted', async () => {
  const text = `name\n${'\xe9\xe8\xe0\n'.repeat(2000)}`;
  const { frame: df } = await prepare(Buffer.from(text, 'latin1'), { read: { encoding: 'latin1' } });
  expect(df.col('name').toArray()).toEqual(Array(2000).fill('éèà'));
});
