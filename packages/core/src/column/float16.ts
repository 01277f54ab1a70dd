import type { NumberArray } from '../dtypes.ts';

export const HALF_NAN = 0x7e00;

let table: Float32Array | undefined;

/** The value of each of the 65,536 bit patterns. */
export function halfTable(): Float32Array {
  if (table) return table;
  table = new Float32Array(65536);
  for (let exponent = 0; exponent < 32; exponent++) {
    const step = 2 ** (Math.max(exponent, 1) - 25);
    for (let fraction = 0; fraction < 1024; fraction++) {
      const magnitude = exponent === 31 ? (fraction ? NaN : Infinity) : ((exponent ? 1024 : 0) + fraction) * step;
      table[(exponent << 10) | fraction] = magnitude;
      table[0x8000 | (exponent << 10) | fraction] = -magnitude;
    }
  }
  return table;
}

/** The bits of the nearest float16, ties to even. */
export function toHalfBits(value: number): number {
  if (value !== value) return HALF_NAN;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= 65520) return sign | 0x7c00;
  const exponent = Math.max(31 - Math.clz32(magnitude * 16384), 0);
  // Adding and taking away 2^52 rounds to a whole number, ties to even.
  const steps = (magnitude * 16777216) / (1 << exponent) + 4503599627370496 - 4503599627370496;
  return sign | ((exponent << 10) + steps);
}

export function decodeHalves(bits: Uint16Array): Float32Array {
  const lookup = halfTable();
  const floats = new Float32Array(bits.length);
  for (let i = 0; i < bits.length; i++) floats[i] = lookup[bits[i]];
  return floats;
}

export function encodeHalves(numbers: NumberArray): Uint16Array {
  const bits = new Uint16Array(numbers.length);
  for (let i = 0; i < numbers.length; i++) bits[i] = toHalfBits(numbers[i]);
  return bits;
}
