import { condaEnvironment } from './scripts/python-env.mjs';
import config from './vitest.config.ts';

const prefix = condaEnvironment('spark', ['pyspark=4.1', 'openjdk=17', 'openssl']);
if (!prefix) throw new Error('These tests need micromamba, which installs Spark and Java from conda-forge.');

export default ({ mode }: { mode: string }) => ({
  ...config,
  test: {
    ...config.test,
    include: [mode === 'sizing' ? 'packages/map-reduce-spark/test/sizing.ts' : 'packages/*/test/**/*.cluster.ts'],
    env: { BLOCKFRAME_SPARK: prefix },
    reporters: ['verbose'],
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
