import { applyPlugin } from '@blockframe/apply';
import { createEngine } from '@blockframe/core';
import { encoders } from '@blockframe/encoders';
import { io } from '@blockframe/io';
import { ioArrow } from '@blockframe/io-arrow';
import { jsonNormalizePlugin } from '@blockframe/json-normalize';
import { mapReducePlugin } from '@blockframe/map-reduce';
import { memoryOptimizer } from '@blockframe/memory-optimizer';
import { nanops } from '@blockframe/nanops';
import { bottleneck } from '@blockframe/reducers-bottleneck';
import { relational } from '@blockframe/relational';
import type { Engine } from './types.ts';

/**
 * The engine with every plugin.
 * @example const mine = engine.use(myPlugin());
 */
export const engine: Engine = createEngine(
  nanops(),
  bottleneck(),
  applyPlugin(),
  jsonNormalizePlugin(),
  memoryOptimizer(),
  relational(),
  encoders(),
  mapReducePlugin(),
  io(),
  ioArrow(),
);
