import { peersPython } from './scripts/python-env.mjs';
import config from './vitest.config.ts';

const python = peersPython();
if (!python) throw new Error('These tests need micromamba, or BLOCKFRAME_PYTHON set to a Python that has the peers.');

export default {
  ...config,
  test: { ...config.test, include: ['packages/*/test/**/*.pandas.ts'], env: { BLOCKFRAME_PYTHON: python } },
};
