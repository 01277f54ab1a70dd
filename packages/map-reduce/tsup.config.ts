import { packageBuild } from '../../scripts/package-build.ts';

// The shims give the CommonJS build an `import.meta.url`, from which the threads find this package.
export default packageBuild(['src/index.ts', 'src/node.ts'], { shims: true });
