import { checkPlugin } from '@blockframe/testing';
import { engine } from 'blockframe';
import { expect, it } from 'vitest';
import { ipv4 } from '../src/index.ts';

const bf = engine.use(ipv4());
const address = ['10.0.0.1', '10.0.1.9', '192.168.0.1', '10.0.1.200'];
const df = bf.frame({ user: ['a', 'a', 'b', 'b'], address });

it('keeps the plugin contract', () =>
  checkPlugin(engine, ipv4(), {
    dtypes: { ipv4: ['0.0.0.0', '255.255.255.255'] },
    series: { inSubnet: { values: [...address, null], args: ['10.0.0.0/8'] } },
    formats: { hosts: { address, name: ['a', 'b', 'c', 'é'] } },
    passes: { ipv4: { address, other: ['10.0.0.1', '010.0.0.1', null, 'x'] } },
  }));

it('adds a method', () => {
  expect(df.col('address').inSubnet('10.0.1.0/24').toArray()).toEqual([false, true, false, true]);
  expect(() => df.col('user').inSubnet('10.0.0.0/8')).toThrow('Column "user", row 0: "a" is not a valid ipv4.');
});

it('has a reducer that agg, groupby and rolling find', () => {
  expect(df.col('address').agg('subnets')).toBe(3);
  expect(df.groupby('user').agg({ address: 'subnets' }).toColumns()).toEqual({ user: ['a', 'b'], address: [2, 2] });
  expect(df.col('address').rolling(3).agg('subnets').toArray()).toEqual([NaN, NaN, 3, 2]);
});

it('is found by optimize, and survives Parquet', async () => {
  const small = df.optimize();
  expect(small.dtypes.address).toBe('ipv4');
  expect(small.col('address').memoryUsage()).toBe(16);
  expect((await bf.readParquet(await small.toParquet())).equals(small)).toBe(true);
});

it('reads a hosts file', async () => {
  const hosts = await bf.read(new TextEncoder().encode('# ours\r\n10.0.0.1  db cache # both\r\n'), { format: 'hosts' });
  expect(hosts.toColumns()).toEqual({ address: ['10.0.0.1', '10.0.0.1'], name: ['db', 'cache'] });
});

it('refuses a line with no name, and leaves a column of gaps as text', async () => {
  await expect(bf.read(new TextEncoder().encode('10.0.0.1 db\n10.0.0.2\n'), { format: 'hosts' })).rejects.toThrow(
    'Line 2',
  );
  expect(bf.frame({ a: [null] }, { dtypes: { a: 'string' } }).optimize().dtypes.a).not.toBe('ipv4');
});
