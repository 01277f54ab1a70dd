import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

export default defineConfig({
  // Tests run against the sources, so that an edit needs no build.
  resolve: {
    alias: [
      { find: /^blockframe$/, replacement: `${packages}/blockframe/src/index.ts` },
      { find: /^blockframe\/(.+)$/, replacement: `${packages}/blockframe/src/$1.ts` },
      { find: /^@blockframe\/([^/]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@blockframe\/([^/]+)\/(.+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: {
    include: ['{packages,apps,examples}/*/test/**/*.test.ts', 'test/*.test.ts'],
    setupFiles: ['scripts/seed-properties.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
