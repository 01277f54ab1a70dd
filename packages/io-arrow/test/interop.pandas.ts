import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { FrameData } from '@blockframe/core';
import { afterAll, describe, expect, test } from 'vitest';
import { bf, everyDtype, FORMATS, plainValues, readByName, writeParts } from './formats.ts';

const scratch = mkdtempSync(join(tmpdir(), 'blockframe-arrow-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const python = (...args: string[]) =>
  execFileSync(process.env.BLOCKFRAME_PYTHON ?? 'python3', args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
const script = (name: string, ...args: string[]) => python(join(import.meta.dirname, 'python', name), ...args);
const filesIn = (folder: string) => readdirSync(folder).map((name) => join(folder, name));

/** Names alone, because a diff of long columns takes minutes to print. */
function differingColumns(df: FrameData, path: string): string[] {
  const theirs = JSON.parse(readFileSync(join(scratch, `${basename(path)}.json`), 'utf8'));
  const ours = plainValues(df);
  return Object.keys({ ...ours, ...theirs }).filter((name) => !isDeepStrictEqual(ours[name], theirs[name]));
}

function save(name: string, bytes: Uint8Array): string {
  writeFileSync(join(scratch, name), bytes);
  return join(scratch, name);
}

describe('files of other tools read as pyarrow reads them', () => {
  script('foreign.py', scratch, '20000');
  const samples = join(import.meta.dirname, '../../../../shared/format-samples/parquet-testing');
  const paths = [...filesIn(scratch), ...(existsSync(samples) ? filesIn(samples) : [])];
  script('rows.py', '--into', scratch, ...paths);

  test.each(paths.map((path) => [basename(path), path]))('%s', async (name, path) => {
    expect(differingColumns(await readByName(name, readFileSync(path)), path)).toEqual([]);
  });
});

describe.each(FORMATS)('our $name files', ({ name, write, read }) => {
  test('open in pandas and Polars with the right types', async () => {
    const df = everyDtype();
    const [whole, inParts, empty, ranged] = JSON.parse(
      script(
        'open_ours.py',
        save(`whole.${name}`, await write(df)),
        save(`parts.${name}`, await writeParts(name, [df.slice(0, 1), df.slice(1).asStorage('dense')])),
        save(`empty.${name}`, await write(df.slice(0, 0))),
        save(`range.${name}`, await write(df.resetIndex().slice(1))),
      ),
    );
    const expected = {
      int8: ['Int8', 'Int8'],
      uint16: ['UInt16', 'UInt16'],
      uint32: ['UInt32', 'UInt32'],
      int64: ['Int64', 'Int64'],
      bigint64: ['Int64', 'Int64'],
      float16: ['float16', 'Float16'],
      float32: ['float32', 'Float32'],
      bool: ['boolean', 'Boolean'],
      string: ['str', 'String'],
      coded: ['str', 'String'],
      json: ['str', 'String'],
      kind: ['category', 'Categorical'],
      timedelta: ['timedelta64[ms]', "Duration(time_unit='ms')"],
      datetime: ['datetime64[ms, UTC]', "Datetime(time_unit='ms', time_zone='UTC')"],
      ns: ['datetime64[ns, UTC]', "Datetime(time_unit='ns', time_zone='UTC')"],
    };
    for (const { pandas, polars, index, kinds } of [whole, inParts]) {
      expect(Object.fromEntries(Object.keys(expected).map((key) => [key, [pandas[key], polars[key]]]))).toEqual(
        expected,
      );
      expect(index).toEqual(['key', ['r0', 'r1', 'r2']]);
      expect(kinds).toEqual([
        ['b', 'a'],
        ['b', 'a'],
      ]);
    }
    expect(whole.pandas).toMatchObject({ full: 'int16', biguint64: 'uint64' });
    expect(empty.polars).toEqual(whole.polars);
    expect(ranged.index).toEqual([null, [1, 2]]);
  });

  test('give pyarrow every value, over several pages', async () => {
    const rows = Array.from({ length: 100_003 }, (_, row) => row);
    const df = everyDtype()
      .drop('json')
      .take(rows.map((row) => (row * row + (row >> 3)) % 3))
      .assign({ real: rows.map(Math.sqrt), text: rows.map((row) => (row % 11 ? `row ${row}` : null)) });
    const path = save(`large.${name}`, await write(df));
    script('rows.py', path);
    expect(differingColumns(df, path)).toEqual([]);
  });

  test('rewritten by pyarrow with other values, types and rows, read as they now are', async () => {
    const df = bf.frame({ n: Int8Array.of(1, 2, 3), doc: [[1], [2], [3]], kept: [[1], [2], [3]] }).slice(1);
    const path = save(`stale.${name}`, await write(df));
    const rewrite = `
import sys, pyarrow as pa, pyarrow.parquet as pq
path = sys.argv[1]
kind = "stream" if path.endswith("s") else "file"
old = pq.read_table(path) if path.endswith("t") else getattr(pa.ipc, "open_" + kind)(open(path, "rb").read()).read_all()
new = pa.table({"n": [1000.5], "doc": ["plain"], "kept": ["[ 3 ]"]}, metadata=old.schema.metadata)
with pq.ParquetWriter(path, new.schema) if path.endswith("t") else getattr(pa.ipc, "new_" + kind)(path, new.schema) as writer:
    writer.write_table(new)`;
    python('-c', rewrite, path);
    const back = await read(readFileSync(path));
    expect([back.toRecords(), back.index.toArray()]).toEqual([[{ n: 1000.5, doc: 'plain', kept: [3] }], [0]]);
  });
});
