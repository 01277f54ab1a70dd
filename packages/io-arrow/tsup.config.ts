import { packageBuild } from '../../scripts/package-build.ts';

export default packageBuild(['src/index.ts'], {
  // Loading these libraries file by file takes as long as writing a large table, so the parts in use are inlined.
  // They stay dependencies, which brings their licences along and shows them to audit tools.
  noExternal: [/^(hyparquet|hysnappy|fzstd|zstddec|@uwdata\/)/],
  // Also for CJS, so that each format is loaded only on use.
  splitting: true,
});
