/** Every finite double is a whole number of these: 2^-1074. */
export const UNIT_BITS = 1074n;

/**
 * A finite double or a bigint as an exact number of units.
 * @example toUnits(0.5) === 1n << 1073n
 */
export function toUnits(value: number | bigint): bigint {
  if (typeof value === 'bigint') return value << UNIT_BITS;
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  const exponent = bits >> 52n;
  const size = exponent === 0n ? bits : (bits - ((exponent - 1n) << 52n)) << (exponent - 1n);
  return value < 0 ? -size : size;
}

/**
 * The double nearest to a fraction, whatever the size of its terms.
 * @example toDouble(1n, 3n) // 1 / 3
 */
export function toDouble(numerator: bigint, denominator: bigint): number {
  if (numerator < 0n) return -toDouble(-numerator, denominator);
  if (numerator === 0n) return 0;
  const shift = 80 - 4 * (numerator.toString(16).length - denominator.toString(16).length);
  const top = shift > 0 ? numerator << BigInt(shift) : numerator;
  const bottom = shift > 0 ? denominator : denominator << BigInt(-shift);
  // The last bit records a remainder, so that a near tie does not round as a tie.
  const digits = Number((top / bottom) | BigInt(top % bottom > 0n));
  return digits * 2 ** -(shift >> 1) * 2 ** -(shift - (shift >> 1));
}
