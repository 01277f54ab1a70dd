import { encodeColumn, makeColumn, plainAllocate } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';

/** Above any precision in use, and low enough that a damaged scale cannot ask for a huge text. */
const MAX_SCALE = 1000;

export function checkScale(scale: number): void {
  if (Math.abs(scale) > MAX_SCALE) throw new Error(`a decimal has a scale of ${scale}`);
}

function decimalText(unscaled: bigint, scale: number): string {
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

const significantDigits = (text: string): string => text.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '');

/** Doubles if each prints back the digits of its decimal, else text. */
export function decimalColumn(unscaled: readonly bigint[], scale: number): Column {
  checkScale(scale);
  const values = new Float64Array(unscaled.length);
  const divisor = Number(`1e${scale}`);
  const exact = unscaled.every((integer, i) => {
    // Up to 15 digits always print back, and a quotient of two exact doubles is the nearest one.
    const small = Number(integer);
    values[i] = small / divisor;
    if (Math.abs(small) < 1e15 && scale >= 0 && scale <= 22) return true;
    const text = decimalText(integer, scale);
    values[i] = Number(text);
    return significantDigits(String(values[i])) === significantDigits(text);
  });
  if (exact) return makeColumn({ dtype: 'float64', values });
  const texts = unscaled.map((integer) => decimalText(integer, scale));
  return encodeColumn(texts, 'string', plainAllocate)!;
}

/** The value of two's complement bytes, the most significant first. */
export function bigEndianInteger(bytes: Uint8Array): bigint {
  let value = 0n;
  for (let i = 0; i < bytes.length; i++) value = (value << 8n) | BigInt(bytes[i]);
  return BigInt.asIntN(8 * bytes.length, value);
}
