import { packageBuild } from '../../scripts/package-build.ts';

export default packageBuild(['src/index.ts', 'src/spark-worker.ts'], {
  // They give the CommonJS build an `import.meta.url`, beside which the executor finds the worker.
  shims: true,
  // Also for CJS, so that gRPC is loaded only on use.
  splitting: true,
});
