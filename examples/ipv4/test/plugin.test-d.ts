import { engine } from 'blockframe';
import { expectTypeOf } from 'vitest';
import { ipv4 } from '../src/index.ts';

const df = engine.use(ipv4()).frame({ address: ['10.0.0.1'], hits: [1] });

expectTypeOf(df.head().col('address').astype('ipv4').inSubnet('10.0.0.0/8').sum()).toEqualTypeOf<number>();
// @ts-expect-error numbers are not addresses
df.col('hits').inSubnet('10.0.0.0/8');
// @ts-expect-error the bundle's own engine is unchanged
engine.series(['10.0.0.1']).inSubnet('10.0.0.0/8');
