import { createEngine } from '@blockframe/core';

/** The engine with every plugin. `engine.use(mine())` gives a new one with yours too. */
export const engine = createEngine();

export const { series, frame, concat } = engine;

export { BlockframeError, createEngine } from '@blockframe/core';
