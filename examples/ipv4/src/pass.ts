import { castColumn, columnToArray, valueAt, entriesOf } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { RewritePass } from '@blockframe/memory-optimizer';
import { ipv4Dtype, parseAddress } from './address.ts';

const isAddress = (text: unknown): boolean => parseAddress(text as string) !== undefined;

/** Gives the dtype `ipv4` to text that is all addresses. */
export const addressPass: RewritePass = {
  reason: 'Every value is an IPv4 address, which takes four bytes.',
  rewrite(column: Column): Column | undefined {
    if (column.dtype !== 'string' || column.custom) return column;
    // Most text fails on its first value, and is then never decoded in full.
    if (column.length > 0 && !isAddress(valueAt(column, 0) ?? '0.0.0.0')) return undefined;
    const texts = columnToArray(entriesOf(column));
    if (texts.length === 0) return column;
    return texts.every(isAddress) ? castColumn(column, ipv4Dtype) : undefined;
  },
};
