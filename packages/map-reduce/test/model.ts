import fc from 'fast-check';
import { ORDERED_DTYPES, tableCases } from '@blockframe/testing';

// A job that shows where every row went: each group gives its key and the ids of its rows, in order of arrival.

export const jobCases = fc.record({
  table: tableCases({
    a: { dtypes: ORDERED_DTYPES },
    b: { dtypes: ['int8', 'string', 'bool'] },
    t: { dtypes: ORDERED_DTYPES },
  }),
  settings: fc.record({
    groupCols: fc.constantFrom(['a'], ['b'], ['b', 'a']),
    order: fc.constantFrom(null, true, false),
    batchRows: fc.constantFrom(1, 2, 7, 1024, null),
    returns: fc.constantFrom('frame', 'records'),
    combines: fc.boolean(),
  }),
});

const isGap = (value) => value === null || value !== value;
const codePoints = (text) => Buffer.from(text);

function compare(a, b, sign = 1) {
  if (isGap(a) || isGap(b)) return +isGap(a) - +isGap(b);
  return sign * (typeof a === 'string' ? Buffer.compare(codePoints(a), codePoints(b)) : +(a > b) - +(a < b));
}

/** The ids of each group's rows, with the groups in key order. */
export function expectedGroups({ table, settings: { groupCols, order } }) {
  const byKey = (i, j) =>
    groupCols.reduce((sum, name) => sum || compare(table[name].values[i], table[name].values[j]), 0);
  const byOrder = (i, j) => (order === null ? 0 : compare(table.t.values[i], table.t.values[j], order ? 1 : -1));
  const ids = table.a.values.map((_, id) => id).sort((i, j) => byKey(i, j) || byOrder(i, j));
  const groups = [];
  for (const id of ids) {
    if (groups.length > 0 && byKey(groups.at(-1)[0], id) === 0) groups.at(-1).push(id);
    else groups.push([id]);
  }
  return groups.map((group) => group.join(' '));
}
