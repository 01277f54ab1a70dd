import {
  chmodSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readFile, writeFile } from '../src/node.ts';
import { bf } from './engine.ts';

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'blockframe-'))));
afterEach(() => rmSync(folder, { recursive: true }));

const df = bf.frame({ id: [1, 2], name: ['é', 'b'] });
const TEXT = 'id,name\n1,é\n2,b\n';

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test.each(['a.csv', 'A.CSV', 'a.tsv', 'a.csv.gz', 'a.TSV.GZ'])(
  '%s is written and read by its extension',
  async (name) => {
    const path = join(folder, name);
    await writeFile(path, df);
    const bytes = /gz$/i.test(name) ? gunzipSync(readFileSync(path)) : readFileSync(path);
    expect(bytes.toString()).toBe(/tsv/i.test(name) ? TEXT.replaceAll(',', '\t') : TEXT);
    expect((await readFile(bf, pathToFileURL(path))).equals(df)).toBe(true);
    expect(readdirSync(folder)).toEqual([name]);
  },
);

test.each(['late.csv', 'late.csv.gz'])('late text in %s, many chunks in, keeps the earlier spellings', async (name) => {
  const text = `\ufeffa,b\n${`1.50,${'x'.repeat(200)}\n`.repeat(25_000)}n.d.,y\n`;
  const path = saved(name, name.endsWith('gz') ? gzipSync(text, { level: 1 }) : text);
  const column = (await readFile(bf, path, { onNotice() {} })).col('a');
  expect([column.length, column.unique().toArray()]).toEqual([25_001, ['1.50', 'n.d.']]);
});

test('streams, Blobs, Files and bytes are read in any runtime', async () => {
  const gzip = { format: 'csv', compression: 'gzip' };
  const frames = await Promise.all([
    bf.read(new Blob([TEXT]).stream(), { format: 'csv' }),
    bf.read(new File([gzipSync(TEXT)], 'a.csv.gz')),
    bf.read(Buffer.from(TEXT), { name: 'a.csv' }),
    bf.read(df.writeStream(gzip), gzip),
  ]);
  expect(frames.map((frame) => frame.equals(df))).toEqual([true, true, true, true]);
});

test('truncated gzip in a stream is refused', async () => {
  await expect(bf.read(gzipSync(TEXT).subarray(0, -12), { name: 'a.csv.gz' })).rejects.toMatchObject({
    code: 'BAD_GZIP',
  });
});

test('nrows stops reading, and an endless row is refused', async () => {
  async function* endless(start, piece) {
    yield start;
    for (;;) yield piece.repeat(10_000);
  }
  expect((await bf.read(endless('a\n', '1\n'), { format: 'csv', nrows: 3 })).shape).toEqual([3, 1]);
  for (const start of ['"', 'a\n"', `a\n${'1\n'.repeat(50_000)}"`]) {
    await expect(bf.read(endless(start, 'x'), { format: 'csv', maxRowBytes: 1e5 })).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
    });
  }
});

test.each([
  ['book.xlsx', 'PK\x03\x04', {}, 'UNSUPPORTED_FORMAT'],
  ['data.bin', TEXT, {}, 'UNSUPPORTED_FORMAT'],
  ['zipped.csv', gzipSync(TEXT), {}, 'UNSUPPORTED_FORMAT'],
  ['cut.csv.gz', gzipSync(TEXT).subarray(0, -6), {}, 'BAD_GZIP'],
  ['plain.csv.gz', TEXT, {}, 'BAD_GZIP'],
  ['large.csv.gz', gzipSync('a\n'.repeat(1000)), { maxDecompressedBytes: 100 }, 'LIMIT_EXCEEDED'],
  ['ragged.csv', `${TEXT}3,c,d\n`, {}, 'EXTRA_FIELDS'],
  ['empty.csv', '', {}, 'EMPTY_INPUT'],
])('%s is refused by name', async (name, content, options, code) => {
  const file = saved(name, content);
  await expect(readFile(bf, file, options)).rejects.toMatchObject({
    code,
    file,
    message: expect.stringContaining(name),
  });
});

test('a missing file or folder is named', async () => {
  await expect(readFile(bf, join(folder, 'none.csv'))).rejects.toMatchObject({ code: 'FILE_NOT_FOUND' });
  await expect(writeFile(join(folder, 'none', 'a.csv'), df)).rejects.toMatchObject({ code: 'FILE_NOT_FOUND' });
  await expect(readFile(bf, folder, { format: 'csv' })).rejects.toMatchObject({ code: 'FILE_ERROR' });
});

test.each(['old.csv', 'old.csv.gz'])('%s stays whole during a write, and after one that fails', async (name) => {
  const path = saved(name, 'old');
  async function* failing() {
    yield df;
    expect(readFileSync(path, 'utf8')).toBe('old');
    throw new Error('no more parts');
  }
  await expect(writeFile(path, failing())).rejects.toThrow('no more parts');
  await expect(writeFile(path, [df, df.select('id')])).rejects.toMatchObject({ code: 'SCHEMA_MISMATCH' });
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([[name], 'old']);
});

test('a replaced file keeps its permissions and its links', async () => {
  const path = saved('private.csv', 'old');
  chmodSync(path, 0o600);
  symlinkSync(path, join(folder, 'link.csv'));
  await writeFile(join(folder, 'link.csv'), df);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual([TEXT, 0o600]);
});
