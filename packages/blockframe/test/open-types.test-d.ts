import { frame, readCsv } from 'blockframe';
import type { Frame, Series } from 'blockframe';

// A function that takes any Frame or Series takes typed ones too.
const df = frame({ text: ['a'], n: [1] });
export const open: Frame = df;
export const numbers: Series = df.col('n');
export const texts: Series = df.col('text');
export const narrowed: Series<number> = readCsv('').col('n');
// @ts-expect-error text is not numbers
export const wrong: Series<number> = df.col('text');
