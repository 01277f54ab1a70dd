// What must hold for the bundle however it was installed.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { install } from './install.ts';
import { node, run } from './run.ts';
import { manifestOf, root } from './workspaces.ts';

const ROWS = 2000;

/** Installs what `specs` gives, and compiles `consumers` from the folder of that name. */
export function checkBundle(specs: () => Promise<string[]> | string[], consumers: string[]): void {
  let project: string;
  const command = (line: string) => run(project, join(project, 'node_modules/.bin/blockframe'), ...line.split(' '));
  const read = (file: string) => readFileSync(join(project, file));

  beforeAll(async () => {
    project = await install(await specs(), 'consumer');
    const sample = `require('fs/promises').writeFile('log.csv', require('blockframe').sampleEvents({ rows: ${ROWS} }))`;
    await node(project, '--input-type=commonjs', '-e', sample);
    writeFileSync(join(project, 'words.csv'), 'text\nb a\na\n');
  });

  it('has the command', async () => {
    expect((await command('--version')).trim()).toBe(manifestOf(root).version);
  });

  it('prepares a file to Parquet, with the same bytes on threads', async () => {
    const flags = '--json --chunk-bytes 65536';
    expect(JSON.parse(await command(`prepare log.csv --out one.parquet ${flags} --threads 1`)).rows).toBe(ROWS);
    await command(`prepare log.csv --out two.parquet ${flags} --threads 2`);
    expect(read('one.parquet').toString('latin1', 0, 4)).toBe('PAR1');
    expect(read('two.parquet').equals(read('one.parquet'))).toBe(true);
  });

  it('runs a map-reduce job on threads', async () => {
    await command('map-reduce count-words.ts words.csv --out counts.csv --threads 2');
    expect(String(read('counts.csv'))).toBe('word,count\na,2\nb,1\n');
  });

  it('compiles and runs TypeScript as ESM and as CJS, and emits its declarations', async () => {
    const files = consumers.flatMap((name) => [`${name}.mts`, `${name}.cts`]);
    for (const file of files) copyFileSync(join(project, file.replace(/\.[mc]ts$/, '.ts')), join(project, file));
    // No skipLibCheck, so that our declarations are checked too; no @types, so that they cannot need Node's.
    const flags =
      '--strict --module node16 --target es2022 --declaration --skipDefaultLibCheck --typeRoots none --outDir out';
    await node(project, join(root, 'node_modules/typescript/bin/tsc'), ...flags.split(' '), ...files);
    for (const file of files) expect(await node(project, `out/${file.replace(/ts$/, 'js')}`)).toBe('ok\n');
    for (const file of ['out/bundle.d.mts', 'out/bundle.d.cts']) {
      const named = String(read(file)).match(/(?<=import\(")[^"]+/g);
      expect(new Set(named)).toEqual(new Set(['blockframe']));
    }
  });

  it('loads Parquet, esbuild and gRPC only on use', async () => {
    const { onImport, onUse } = JSON.parse(await node(project, 'loaded.mjs'));
    const heavy = (scripts: string[]) => ['hyparquet', 'esbuild', '@grpc'].filter((name) => scripts.includes(name));
    expect(heavy(onImport)).toEqual([]);
    expect(heavy(onUse)).toEqual(['hyparquet', 'esbuild', '@grpc']);
  });
}
