import config from './vitest.config.ts';

export default {
  ...config,
  test: { ...config.test, include: ['apps/*/test/**/*.browser.ts'], expect: { poll: { timeout: 30_000 } } },
};
