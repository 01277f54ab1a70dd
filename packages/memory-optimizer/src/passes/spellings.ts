import { decodeUtf8, makeColumn, mapValues, quote, takeColumn, TextCursor } from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import type { DecisionPass, PassContext, RewritePass } from '../pass.ts';
import { isPlainText } from './dates.ts';

const FALSE = 0;
const TRUE = 1;
const GAP = 2;
const OTHER = 3;

const SPELLINGS: readonly (readonly string[])[] = [
  ['false', 'no', 'n'],
  ['true', 'yes', 'y'],
  ['', 'none', 'null', 'nul', 'nil', 'na', 'n/a', 'nan', '#n/a'],
];
const LONGEST = 5;
const INITIALS = 'fnty#';

function meaningAt({ bytes, start, end }: TextCursor): number {
  while (start < end && bytes[start] === 32) start++;
  while (start < end && bytes[end - 1] === 32) end--;
  if (start === end) return GAP;
  if (end - start > LONGEST || !INITIALS.includes(String.fromCharCode(bytes[start] | 32))) return OTHER;
  const word = String.fromCharCode(...bytes.subarray(start, end)).toLowerCase();
  const meaning = SPELLINGS.findIndex((words) => words.includes(word));
  return meaning < 0 ? OTHER : meaning;
}

function meaningsOf({ values }: Column): Uint8Array {
  const at = new TextCursor(values as Text);
  const meanings = new Uint8Array(values.length);
  for (let i = 0; i < meanings.length; i++) meanings[i] = meaningAt(at.seek(i));
  return meanings;
}

const isAsked = ({ name, settings: { clean } }: PassContext): boolean =>
  typeof clean === 'object' ? clean.includes(name) : clean === true;

/** On request, spellings such as `NONE` and `nul` become gaps. */
export const gapSpellings: RewritePass = {
  reason: 'Spellings of a missing value are made gaps, as asked.',
  rewrite(column, context) {
    if (!isAsked(context) || !isPlainText(column)) return column;
    let found = false;
    const cleaned = mapValues(column, (values) => {
      const meanings = meaningsOf(values);
      found = meanings.includes(GAP);
      return found
        ? takeColumn(
            values,
            Int32Array.from(meanings, (meaning, i) => (meaning === GAP ? -1 : i)),
          )
        : values;
    });
    return found ? makeColumn({ ...cleaned, categorical: column.categorical }) : column;
  },
};

/** On request, a column made wholly of spellings such as `Yes` and `False` becomes `bool`. */
export const booleans: RewritePass = {
  reason: 'Every value spells true or false, and is made one, as asked.',
  rewrite(column, context) {
    if (!isAsked(context) || !isPlainText(column) || (column.codes ?? column.values).length === 0) return column;
    let spelt = true;
    const converted = mapValues(column, (values) => {
      const meanings = meaningsOf(values);
      spelt = meanings.every((meaning) => meaning === TRUE || meaning === FALSE);
      return makeColumn({ dtype: 'bool', values: meanings });
    });
    return spelt ? converted : undefined;
  },
};

interface Spellings {
  /** The first few in sort order, which is the same for any chunking. */
  readonly gaps: readonly string[];
  readonly booleans: boolean;
  readonly others: boolean;
}

const firstFew = (words: Iterable<string>): string[] => [...new Set(words)].sort().slice(0, 3);

/** Suggests cleaning. It changes nothing, because `NONE` can be a real category. */
export const spellings: DecisionPass<Spellings> = {
  gather(column, context) {
    if (isAsked(context) || !isPlainText(column)) return undefined;
    const meanings = meaningsOf(column);
    const at = new TextCursor(column.values as Text);
    const gaps = new Set<string>();
    for (let i = meanings.indexOf(GAP); i >= 0; i = meanings.indexOf(GAP, i + 1)) {
      gaps.add(decodeUtf8(at.seek(i).bytes, at.start, at.end));
    }
    const booleans = meanings.includes(TRUE) || meanings.includes(FALSE);
    return { gaps: firstFew(gaps), booleans, others: meanings.includes(OTHER) };
  },
  merge: (parts) => ({
    gaps: firstFew(parts.flatMap((part) => part.gaps)),
    booleans: parts.some((part) => part.booleans),
    others: parts.some((part) => part.others),
  }),
  decide(_, found) {
    if (!found) return undefined;
    const effects = [
      ...(found.booleans && !found.others ? ['make it bool'] : []),
      ...(found.gaps.length > 0 ? [`turn ${found.gaps.map(quote).join(', ')} into gaps`] : []),
    ];
    return effects.length > 0 ? { suggestion: `The option clean would ${effects.join(' and ')}.` } : undefined;
  },
};
