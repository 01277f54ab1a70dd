import { existsSync, readdirSync } from 'node:fs';

const entries = readdirSync('packages').flatMap((folder) =>
  ['index', 'node', 'kit'].map((entry) => `packages/${folder}/src/${entry}.ts`),
);

/** @type {Partial<import('typedoc').TypeDocOptions>} */
export default {
  name: 'blockframe',
  // The bundle's kit is core's.
  entryPoints: entries.filter((entry) => existsSync(entry) && entry !== 'packages/blockframe/src/kit.ts'),
  plugin: ['./scripts/typedoc-modules.mjs'],
  out: 'docs/api',
  readme: 'none',
  disableSources: true,
  // `npm run typecheck` does that.
  skipErrorChecking: true,
  treatWarningsAsErrors: true,
  // Signatures are built from small private types, which need no page.
  validation: { notExported: false },
};
