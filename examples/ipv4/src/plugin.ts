import type { Plugin, Series, SeriesData, SeriesMethods } from '@blockframe/core';
import { ipv4Dtype } from './address.ts';
import { hostsFormat } from './hosts.ts';
import { addressPass } from './pass.ts';
import { inSubnet, subnets } from './subnets.ts';

export interface Ipv4Series extends SeriesMethods {
  /** Whether each address lies in a subnet. @example df.col('client').inSubnet('10.0.0.0/8') */
  inSubnet(this: SeriesData<string>, subnet: string): Series<boolean, this['$plugins']>;
}

/**
 * IPv4 addresses: a dtype, a method, a reducer, a file format and an optimizer pass.
 * @example engine.use(ipv4()).series(['10.0.0.1'], { dtype: 'ipv4' })
 */
export const ipv4 = (): Plugin<{ series: Ipv4Series; dtypes: { ipv4: string } }> => ({
  name: 'ipv4',
  series: { inSubnet },
  reducers: { subnets },
  dtypes: { ipv4: ipv4Dtype },
  formats: { hosts: hostsFormat },
  passes: { ipv4: addressPass },
});
