import type { CustomDtype } from '@blockframe/core';

/** The address as a number, or undefined. Leading zeros are refused, because they would not print back. */
export function parseAddress(text: string): number | undefined {
  const bytes = /^((0|[1-9]\d{0,2})\.){3}(0|[1-9]\d{0,2})$/.test(text) ? text.split('.').map(Number) : [256];
  return bytes.every((byte) => byte < 256) ? bytes.reduce((address, byte) => address * 256 + byte) : undefined;
}

/** Reads as text such as `10.0.0.1`, and takes four bytes. */
export const ipv4Dtype: CustomDtype = {
  name: 'ipv4',
  base: 'uint32',
  encode(text: string): number {
    const address = parseAddress(text);
    if (address === undefined) throw new RangeError('Expected four numbers from 0 to 255.');
    return address;
  },
  decode: (address: number): string => [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.'),
};
