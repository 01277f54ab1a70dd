import { createEngine } from '@blockframe/core';
import { jsonNormalizePlugin } from '@blockframe/json-normalize';
import { io } from '../src/index.ts';

export const bf = createEngine(jsonNormalizePlugin(), io());
