import { quote } from '@blockframe/core/kit';
import { inputError } from '../decode.ts';
import { findHeader } from './header.ts';
import { fieldText, SPACE, TAB } from './record.ts';
import type { Dialect } from './record.ts';
import { cellsOf, modeOf, takeSample } from './sample.ts';
import type { Head, Sample } from './sample.ts';

export const COMMA = 44;
export const SEMICOLON = 59;
export const SEPARATORS: readonly number[] = [COMMA, SEMICOLON, TAB, 124];

const NUMBER = /^[-+]?\d*[.,]?\d+(e[-+]?\d+)?$/i;
const DATE_OR_BOOLEAN = /^(\d{4}-\d\d-\d\d[\d:. TZ+-]*|true|false)$/i;

/** The rows of the table itself, if titles stand above it. */
const tableOf = (sample: Sample): Sample['rows'] => sample.rows.slice(findHeader(sample).row);

/** The sample, taken again if a space follows every separator. */
function withSpacing(head: Head, plain: Sample): Sample {
  const { bytes, dialect } = plain;
  const hinted = plain.rows.some(
    ({ bounds }) => bounds.length > 2 && (bytes[bounds[2]] === SPACE || bytes[bounds.at(-2)!] === SPACE),
  );
  if (dialect.sep === SPACE || !hinted) return plain;
  const spaced = takeSample(head, { ...dialect, spaced: true });
  const everywhere = tableOf(spaced).every(({ bounds }) => {
    for (let i = 2; i < bounds.length; i += 2) {
      // Some writers leave the space out before a quote, since many readers need that.
      if (bytes[bounds[i] - 1] !== SPACE && bounds[i] < bounds[i + 1] && bytes[bounds[i]] !== dialect.quote)
        return false;
    }
    return true;
  });
  // Unless the header has it too, the space may be part of a value.
  const header = tableOf(spaced)[0]?.bounds ?? [];
  return everywhere && header.some((start, i) => i > 0 && i % 2 === 0 && bytes[start - 1] === SPACE) ? spaced : plain;
}

/** How well a separator fits: the share of the rows that agree with a header of several fields. */
function fitOf(sample: Sample): number {
  const table = tableOf(sample);
  if (table.length === 0 || table[0].count < 2 || table[0].fault) return 0;
  const width = table[0].count;
  const usual = modeOf(table.map(({ count }) => count));
  let fit = 0;
  for (const { count, extent, fault } of table) {
    if (!fault && extent <= width) fit += count === usual && count > 1 ? 1 : count > 1 ? 0.75 : 0.25;
  }
  // Titles count for less than rows of the table, but for more than rows that contradict it.
  return (fit + 0.5 * (sample.rows.length - table.length)) / sample.rows.length;
}

/** The share of cells that are numbers, which a wrong separator cuts up or glues to their neighbours. */
function numberShare(sample: Sample): number {
  const cells = sample.rows.slice(0, 20).flatMap((row) => cellsOf(sample, row));
  return cells.filter((cell) => NUMBER.test(cell)).length / cells.length;
}

/** Samples the head under the separator that fits it best. `usual` wins a tie, and serves a single column. */
function sampleBySeparator(head: Head, marks: Dialect, usual: number, file?: string): Sample {
  const sampleWith = (sep: number): Sample => withSpacing(head, takeSample(head, { ...marks, sep }));
  const first = sampleWith(usual);
  const sampled = head.bytes.subarray(
    head.start,
    first.rows.length === head.records ? first.rows.at(-1)!.next : undefined,
  );
  const present = SEPARATORS.filter((sep) => sep !== marks.quote && sep !== marks.comment && sampled.includes(sep));
  if (present.every((sep) => sep === usual)) return first;
  const samples = present.map((sep) => (sep === usual ? first : sampleWith(sep)));
  const fits = samples.map(fitOf);
  if (Math.max(...fits) === 0) return first;
  let best = samples.filter((_, i) => fits[i] === Math.max(...fits));
  const tieBreaks: ((sample: Sample) => number)[] = [
    // A wrong separator leaves quotes in the middle of fields.
    ({ bytes, dialect, rows }) =>
      rows[0].bounds.filter((start, i) => i % 2 === 0 && bytes[start] === dialect.quote).length,
    ({ dialect }) => +(dialect.sep === TAB),
    // In ordinary text a space follows a comma, so a separator without one is the likelier.
    ({ dialect }) => +!dialect.spaced,
    numberShare,
    (sample) => tableOf(sample)[0].count,
  ];
  for (const scoreOf of tieBreaks) {
    if (best.length === 1) break;
    const scores = best.map(scoreOf);
    best = best.filter((_, i) => scores[i] === Math.max(...scores));
  }
  if (best.length === 1) return best[0];
  const choices = best.map(({ dialect }) => quote(String.fromCharCode(dialect.sep))).join(' or ');
  throw inputError('AMBIGUOUS_SEPARATOR', `The separator could be ${choices}. Choose one with sep.`, { file });
}

/** Whether the writer quoted every field, even numbers, and so had no other way to write a gap. */
function quotesEverything(sample: Sample): boolean {
  const { bytes, dialect } = sample;
  const allQuoted = ({ bounds }: Sample['rows'][number]): boolean =>
    bounds.every((start, i) => i % 2 === 1 || (start < bounds[i + 1] && bytes[start] === dialect.quote));
  if (sample.rows.length < 2 || !allQuoted(sample.rows.at(-1)!)) return false;
  const table = tableOf(sample);
  const needsNoQuotes = (cell: string): boolean =>
    (NUMBER.test(cell) && !(dialect.sep === COMMA && cell.includes(','))) || DATE_OR_BOOLEAN.test(cell);
  const showsIt = ({ bounds }: Sample['rows'][number]): boolean =>
    bounds.some((start, i) => i % 2 === 0 && needsNoQuotes(fieldText(bytes, start, bounds[i + 1], dialect.quote)));
  return table.every(allQuoted) && table.slice(1).some(showsIt);
}

/** Works out the dialect, and samples the head under it. With no `sep` given, `marks.sep` is the usual one. */
export function sampleHead(head: Head, marks: Dialect, sepGiven: boolean, file?: string): Sample {
  const sample = sepGiven
    ? withSpacing(head, takeSample(head, marks))
    : sampleBySeparator(head, marks, marks.sep, file);
  return quotesEverything(sample) ? { ...sample, dialect: { ...sample.dialect, allQuoted: true } } : sample;
}
