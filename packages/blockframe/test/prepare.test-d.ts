import { expectTypeOf } from 'vitest';
import { prepare } from '../src/index.ts';
import { prepare as prepareFile } from '../src/node.ts';

expectTypeOf((await prepare('a\n1')).frame.shape[0]).toEqualTypeOf<number>();
expectTypeOf(await prepare('a\n1', { reportOnly: true })).not.toHaveProperty('frame');
expectTypeOf(await prepareFile('in.csv', { threads: 2 })).toHaveProperty('frame');
expectTypeOf(await prepareFile('in.csv', { out: 'out.parquet' })).not.toHaveProperty('frame');
