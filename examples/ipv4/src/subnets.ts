import { BlockframeError } from '@blockframe/core';
import type { Reducer, Series, SeriesData } from '@blockframe/core';
import { castColumn, entriesOf, makeColumn, mapValues, quote, toNumbers, withColumn } from '@blockframe/core/kit';
import { ipv4Dtype, parseAddress } from './address.ts';

/**
 * Whether each address lies in a subnet. A gap stays a gap.
 * @example inSubnet(addresses, '10.0.0.0/8')
 */
export function inSubnet<P>(series: SeriesData<string, P>, subnet: string): Series<boolean, P> {
  const [, text = '', bits] = /^(.*)\/([12]?\d|3[0-2])$/.exec(subnet) ?? [];
  const network = parseAddress(text);
  if (network === undefined)
    throw new BlockframeError('BAD_OPTION', `${quote(subnet)} is not a subnet such as 10.0.0.0/8.`);
  const size = 2 ** (32 - Number(bits));
  const inside = (address: number): number => +(Math.floor(address / size) === Math.floor(network / size));
  const answers = mapValues(castColumn(series.column, ipv4Dtype, series.name), (values) =>
    makeColumn({ dtype: 'bool', values: Uint8Array.from(toNumbers(values), inside) }),
  );
  return withColumn<boolean, P>(series, answers);
}

/** How many different /24 networks the addresses come from. */
export const subnets: Reducer = {
  reduce(series: SeriesData): number {
    const addresses = toNumbers(entriesOf(castColumn(series.column, ipv4Dtype, series.name)));
    return new Set(Array.from(addresses, (address) => address >>> 8)).size;
  },
};
