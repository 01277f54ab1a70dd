import { createEngine } from '@blockframe/core';
import { expectTypeOf } from 'vitest';
import { ioArrow, readArrow } from '../src/index.ts';

const bf = createEngine(ioArrow());
const bytes = await bf.frame({ id: [1] }).toParquet();

expectTypeOf((await bf.readParquet(bytes)).expect({ id: 'int64' }).col('id').get(0)).toEqualTypeOf<number>();
expectTypeOf((await readArrow(bf, bytes)).toArrow()).toEqualTypeOf<Promise<Uint8Array<ArrayBuffer>>>();

// @ts-expect-error there is no such codec
await bf.frame({ id: [1] }).toParquet({ codec: 'rar' });
// @ts-expect-error the plugin is not loaded
await createEngine().readParquet(bytes);
