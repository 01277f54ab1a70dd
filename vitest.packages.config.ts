import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/packaging/*.test.ts'],
    globalSetup: 'test/packaging/pack.ts',
    testTimeout: 900_000,
    hookTimeout: 900_000,
    maxWorkers: '100%',
  },
});
