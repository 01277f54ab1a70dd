import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concat, engine, read } from 'blockframe';
import { settle } from '../src/input/files.ts';
import { spansOf, surveySplit, usualDialect } from '../src/input/survey.ts';
import { parsePiece, scanPiece } from '../src/worker/read-piece.ts';

const optionsFor = (format: string) => (format === 'csv' ? {} : { errors: 'coerce' });
const placeOf = ({ line, row }: { line: number; row?: number }) => [line, row];

/** Enough rows for a layout to be recognised, which needs 64 KB. */
const HEAD = `id,text\n${`1,${'x'.repeat(700)}\n`.repeat(100)}`;

async function* payloadsOf(lines: string[]) {
  for (let at = 0; at < lines.length; at += 3)
    yield lines.slice(at, at + 3).map((line) => Buffer.from(line).toString('base64'));
}

/** Reads `head + rest` as the cluster does when Spark cuts it every `step` lines of the rest. */
async function readSplit(format: string, head: string, rest: string, step: number) {
  const file = { path: `a.${format}`, id: '1', size: 0, format, options: optionsFor(format) };
  const lines = rest.replace(/\n$/, '').split('\n');
  const splits = Array.from({ length: Math.ceil(lines.length / step) }, (_, i) =>
    lines.slice(i * step, (i + 1) * step),
  );
  splits[0].unshift(...head.split('\n').slice(0, -1));
  const dialect = format === 'csv' ? usualDialect(file) : undefined;
  const chunksOf = (split: string[]) => split.map((line) => Buffer.from(`${line}\n`));
  const spans = spansOf(
    await Promise.all(splits.map((split, i) => surveySplit(file, chunksOf(split), i === 0, dialect))),
  );
  if (!spans) return undefined;
  const unsettled = spans.map((span) => ({ file, span }));
  const reading = { blockBytes: 1 << 16, keepsBadRows: true };
  const scans = await Promise.all(
    unsettled.map((piece, i) => scanPiece(engine, piece, payloadsOf(splits[i]), reading)),
  );
  const frames = [];
  for (const [i, piece] of settle(unsettled, scans).pieces.entries()) {
    const more = { schema: piece.schema, onBadRow() {}, onNotice() {} };
    for await (const { frame } of parsePiece(engine, piece, payloadsOf(splits[i]), 1 << 16, more)) frames.push(frame);
  }
  return { frame: concat(frames), badLines: scans.flatMap(({ badRows }) => badRows.map(placeOf)) };
}

/** Returns whether the text could be split. */
async function expectAsWhole(format: string, head: string, rest: string, step: number) {
  const split = await readSplit(format, head, rest, step);
  if (!split) return false;
  const badLines: unknown[] = [];
  const whole = await read(head + rest, {
    format,
    ...optionsFor(format),
    onBadRow: (row) => badLines.push(placeOf(row)),
    onNotice() {},
  });
  expect([split.frame.dtypes, split.frame.toColumns(), split.badLines]).toEqual([
    whole.dtypes,
    whole.toColumns(),
    badLines,
  ]);
  return true;
}

test('CSV that is cut at any line feed gives the rows and the bad lines of the whole', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', ',', '""', '\n', '\r\n', '\r', 'é'), maxLength: 6 });
  const field = fc.oneof(
    text.map((inner) => `"${inner}"`),
    fc.constantFrom('', '7', '0.5', '5" disk', '"a"b'),
  );
  const row = fc.tuple(fc.array(field, { minLength: 1, maxLength: 3 }), fc.constantFrom('\n', '\r\n', '\r', '\n\n'));
  const rows = fc.array(
    row.map(([fields, end]) => fields.join(',') + end),
    { minLength: 4, maxLength: 20 },
  );
  let splittable = 0;
  await fc.assert(
    fc.asyncProperty(rows, fc.integer({ min: 2, max: 8 }), async (rest, step) => {
      splittable += +(await expectAsWhole('csv', HEAD, rest.join(''), step));
    }),
  );
  expect(splittable).toBeGreaterThan(50);
});

test('a record that covers a whole split has its file read in one piece', async () => {
  expect(await readSplit('csv', HEAD, '1,"a\nb\nc\nd\ne"\n2,f\n', 2)).toBeUndefined();
});

test('NDJSON in splits has the columns, the dtypes and the bad lines of the whole', async () => {
  const line = fc.constantFrom(
    '{"a":1}',
    '{"a":0.5,"b":"x"}',
    '{"c":[1]}\r',
    '{"a":oops}',
    '',
    '{"a":9007199254740993}',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 1 }), fc.integer({ min: 1, max: 4 }), async (rest, step) => {
      expect(await expectAsWhole('ndjson', '{"a":2}\n', rest.join('\n'), step)).toBe(true);
    }),
  );
});

test('JSON that is not one record a line is read in one piece', async () => {
  expect(await readSplit('ndjson', '', '{\n "a": 1,\n "b": 2\n}\n', 2)).toBeUndefined();
  expect(await readSplit('json', '', '[\n{"a":1},\n{"a":2}\n]\n', 2)).toBeUndefined();
});
