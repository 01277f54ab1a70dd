import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { contents, everyDtype, plainValues, readByName } from './formats.ts';

const fixtures = join(import.meta.dirname, 'fixtures');
const open = (folder: string, name: string) => readByName(name, readFileSync(join(fixtures, folder, name)));

// Never write these again: they stand for the files that users have saved.
test.each(readdirSync(join(fixtures, 'version-1')))('%s of format version 1 still opens', async (name) => {
  expect(contents(await open('version-1', name))).toEqual(contents(everyDtype()));
});

// Made by `python/foreign.py FOLDER 9`, with the values beside them by `python/rows.py`.
describe('files of other tools', () => {
  const names = readdirSync(join(fixtures, 'foreign')).filter((name) => !name.endsWith('.json'));

  test.each(names)('%s has the values that pyarrow reads', async (name) => {
    const expected = JSON.parse(readFileSync(join(fixtures, 'foreign', `${name}.json`), 'utf8'));
    expect(plainValues(await open('foreign', name))).toEqual(expected);
  });

  describe.each(['gzip', 'brotli', 'zstd'])("without Node's decoders, %s", (codec) => {
    test.each([WebAssembly, undefined])('gives the same values, with or without WebAssembly', async (wasm) => {
      const name = `pyarrow-${codec}.parquet`;
      const expected = contents(await open('foreign', name));
      const builtin = vi.spyOn(process, 'getBuiltinModule').mockReturnValue({} as never);
      vi.stubGlobal('WebAssembly', wasm);
      onTestFinished(() => void (builtin.mockRestore(), vi.unstubAllGlobals()));
      expect(contents(await open('foreign', name))).toEqual(expected);
    });
  });

  test.each(['pyarrow.parquet', 'pyarrow.arrow', 'polars.parquet', 'polars.arrow'])(
    '%s has the right dtypes',
    async (name) => {
      expect((await open('foreign', name)).dtypes).toMatchObject({
        small: 'int8',
        id: 'int64',
        flag: 'bool',
        text: 'string',
        kind: 'category',
        unsigned: 'uint32',
        huge: 'biguint64',
        day: 'datetime',
        at: 'datetime',
        clock: 'timedelta',
        took: 'timedelta',
        price: 'float64',
        exact: 'string',
        blob: 'object',
        list: 'json',
        record: 'json',
      });
    },
  );

  test.each(['pandas.parquet', 'pandas.feather'])('the index of %s becomes the labels', async (name) => {
    const df = await open('foreign', name);
    expect([df.index.name, df.index.get(1), df.columns.includes('key')]).toEqual(['key', 'r1', false]);
  });
});
