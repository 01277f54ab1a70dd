import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { install, tarballOf } from './install.ts';
import { node } from './run.ts';
import { withDependencies, workspaces } from './workspaces.ts';

/** Each package's plugin, a call that needs it and that call's result, and the plugins that it requires. */
const PLUGINS: Record<string, [factory: string, call: string, result: unknown, requires?: string[]]> = {
  nanops: ['nanops', 'x.mean()', 2],
  'reducers-bottleneck': ['bottleneck', 'x.rolling(2).sum().get(2)', 5, ['nanops']],
  apply: ['applyPlugin', 'x.apply((v) => v * v).toArray()', [1, 4, 9]],
  'json-normalize': ['jsonNormalizePlugin', `bf.jsonNormalize(bf.series(['{"a":{"b":1}}'])).columns`, ['a.b']],
  'memory-optimizer': ['memoryOptimizer', 'df.optimize().dtypes.x', 'int8'],
  relational: ['relational', `df.groupby('k').agg({ x: 'sum' }).toColumns().x`, [4, 2], ['nanops']],
  encoders: ['encoders', `bf.encoder('oneHot', { cols: ['k'] }).fit(df).transform(df).shape`, [3, 3]],
  'map-reduce': [
    'mapReducePlugin',
    `(await df.mapReduce(null, (group) => [{ n: group.length }], { groupCols: 'k' })).toColumns().n`,
    [2, 1],
  ],
  'map-reduce-spark': ['sparkPlugin', `bf.registry.executors.has('spark')`, true, ['map-reduce']],
  io: ['io', 'bf.readCsv(df.toCsv()).equals(df)', true],
  'io-arrow': [
    'ioArrow',
    '[await bf.readParquet(await df.toParquet()), await bf.readArrow(await df.toArrow())].map((back) => back.equals(df))',
    [true, true],
  ],
};

const installWithCore = (ids: string[]) =>
  install([...new Set(ids.flatMap((id) => withDependencies(`@blockframe/${id}`)))].map(tarballOf));

it('knows every plugin', () => {
  const known = [...Object.keys(PLUGINS), 'blockframe', 'core', 'testing'];
  expect(workspaces.map(({ id }) => id).sort()).toEqual(known.sort());
});

it.each(Object.keys(PLUGINS))('runs core with %s alone, as ESM and as CJS', async (id) => {
  const [, call, result, requires = []] = PLUGINS[id];
  const ids = [...requires, id];
  const project = await installWithCore(ids);
  for (const [file, load] of Object.entries({ 'main.mjs': 'await import', 'main.cjs': 'require' })) {
    const plugins = ids.map((each) => `(${load}('@blockframe/${each}')).${PLUGINS[each][0]}()`);
    const main = `(async () => {
      const bf = (${load}('@blockframe/core')).createEngine(${plugins});
      const df = bf.frame({ k: ['a', 'b', 'a'], x: [1, 2, 3] });
      const x = df.col('x');
      console.log(JSON.stringify(${call}));
    })();`;
    writeFileSync(join(project, file), main);
    expect(JSON.parse(await node(project, file))).toEqual(result);
  }
});

it('keeps core with nanops within 36 KB, minified and gzipped', async () => {
  const contents = `import { createEngine } from '@blockframe/core';
    import { nanops } from '@blockframe/nanops';
    export default createEngine(nanops());`;
  const stdin = { contents, resolveDir: await installWithCore(['nanops']) };
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: 'esm', write: false });
  expect(gzipSync(outputFiles[0].contents, { level: 9 }).length).toBeLessThanOrEqual(36 * 1024);
});
