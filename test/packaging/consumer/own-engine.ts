import { createEngine } from '@blockframe/core';
import { io } from '@blockframe/io';
import { mapReducePlugin } from '@blockframe/map-reduce';
import { nanops } from '@blockframe/nanops';

const engine = createEngine(nanops(), io(), mapReducePlugin());

export default engine.defineJob({ engine, groupCols: 'text', reducer: (group) => [{ rows: group.length }] });
