import { fileURLToPath } from 'node:url';
import type { Options } from 'tsup';

/** The tsup settings that every package shares: ESM, CJS and declarations. */
export function packageBuild(entry: string[], overrides: Options = {}): Options {
  return {
    entry,
    format: ['esm', 'cjs'],
    dts: true,
    clean: true,
    target: 'es2022',
    // Without the root's `paths`, so that a sibling package stays a dependency and is not inlined.
    tsconfig: fileURLToPath(new URL('../tsconfig.base.json', import.meta.url)),
    removeNodeProtocol: false,
    ...overrides,
  };
}
