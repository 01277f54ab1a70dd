import {
  concatColumns,
  distinctOf,
  idsOf,
  repeatsExactly,
  rowsByGroup,
  takeColumn,
  takeValues,
  unclearedArray,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels, Positions } from '@blockframe/core/kit';
import { checkRowLimit } from './checks.ts';
import { Grouping } from './grouping.ts';
import { condensed, matchKeys, stackKeys } from './match-keys.ts';

/** The takes, one after another, that turn a table's rows into those of a merge. A row of -1 gives gaps. */
export type Takes = readonly Positions[];

/** Where many rows share each key: the first pair of each key, and each row's place among the keys. */
interface Runs {
  readonly heads: RowPairs;
  readonly places: Int32Array;
}

export type RowPairs = readonly [left: Takes, right: Takes, runs?: Runs];

/** For each row of the merge, its row in the table, or -1. There must be a take. */
export const rowsOf = (takes: Takes): Positions => takes.reduce((rows, next) => takeValues(rows, next));

function allocatePairs(count: number): [Int32Array, Int32Array] {
  const wayOut = 'Keys that repeat on both sides multiply, missing ones too: drop duplicates or add a key.';
  checkRowLimit('merge', count, wayOut);
  return [unclearedArray(Int32Array, count), unclearedArray(Int32Array, count)];
}

function matchedOnly(partners: Int32Array): RowPairs {
  let count = 0;
  for (let row = 0; row < partners.length; row++) count += ~partners[row] >>> 31;
  if (count === partners.length) return [[], [partners]];
  const [rows, others] = allocatePairs(count);
  // Every row is written and only a matched one advances, which leaves no branch to mispredict.
  for (let row = 0, next = 0; next < count; row++) {
    rows[next] = row;
    others[next] = partners[row];
    next += ~partners[row] >>> 31;
  }
  return [[rows], [others]];
}

/** Pairs each row of the leading table, in order, with its matches in the other. */
export function leadingPairs(
  leading: readonly Column[],
  other: readonly Column[],
  keepUnmatched: boolean,
  kernels?: ColumnKernels,
): RowPairs {
  const few = leading.length === 1 && condensed(leading[0], kernels);
  const { known, count, complete, sought: ids } = matchKeys(other, few ? [few.values] : leading, kernels);
  const takes = few ? [ids, few.places] : [ids];
  // Ids go by first appearance, so the id of a key that never repeats is its row.
  if (count === known.length && (complete || keepUnmatched)) return [[], takes];
  const sought = rowsOf(takes) as Int32Array;
  if (count === known.length) return matchedOnly(sought);
  const { rows: members, starts } = rowsByGroup({ ids: known, firsts: known.subarray(0, count) });
  let total = 0;
  for (let row = 0; row < sought.length; row++) {
    total += sought[row] < 0 ? +keepUnmatched : starts[sought[row] + 1] - starts[sought[row]];
  }
  const [rows, others] = allocatePairs(total);
  for (let row = 0, next = 0; row < sought.length; row++) {
    const id = sought[row];
    if (id >= 0) {
      for (let at = starts[id]; at < starts[id + 1]; at++) {
        rows[next] = row;
        others[next++] = members[at];
      }
    } else if (keepUnmatched) {
      rows[next] = row;
      others[next++] = -1;
    }
  }
  return [[rows], [others]];
}

/** From this length, copying a run of rows at once beats a loop. */
const LONG_RUN = 32;

type Members = ReturnType<typeof rowsByGroup>;

/** Each left row of a group with each right one. A side with none has `keepRight` or `keepLeft` rows of -1. */
function pairGroups(lefts: Members, rights: Members, order: Int32Array, keepLeft: number, keepRight: number): RowPairs {
  let total = 0;
  for (let id = 0; id < order.length; id++) {
    const height = lefts.starts[id + 1] - lefts.starts[id] || keepRight;
    total += height * (rights.starts[id + 1] - rights.starts[id] || keepLeft);
  }
  const [leftRows, rightRows] = allocatePairs(total);
  const starts = new Int32Array(order.length);
  let widest = 0;
  for (let place = 0, next = 0; place < order.length; place++) {
    starts[place] = next;
    const id = order[place];
    const leftStart = lefts.starts[id];
    const rightStart = rights.starts[id];
    const leftSize = lefts.starts[id + 1] - leftStart;
    const rightSize = rights.starts[id + 1] - rightStart;
    const width = rightSize || keepLeft;
    if (width > widest) widest = width;
    if (width === 1 && leftSize >= LONG_RUN) {
      leftRows.set(lefts.rows.subarray(leftStart, leftStart + leftSize), next);
      rightRows.fill(rightSize ? rights.rows[rightStart] : -1, next, (next += leftSize));
      continue;
    }
    for (let i = 0; i < (leftSize || keepRight); i++) {
      const row = leftSize ? lefts.rows[leftStart + i] : -1;
      for (let j = 0; j < width; j++) {
        leftRows[next] = row;
        rightRows[next++] = rightSize ? rights.rows[rightStart + j] : -1;
      }
    }
  }
  if (!keepLeft || !keepRight || LONG_RUN * order.length >= total) return [[leftRows], [rightRows]];
  const places = unclearedArray(Int32Array, total);
  starts.forEach((start, place) => places.fill(place, start, starts[place + 1]));
  const [leftHeads, rightHeads] = [takeValues(leftRows, starts), takeValues(rightRows, starts)];
  return [
    [leftRows],
    widest === 1 ? [rightHeads, places] : [rightRows],
    { heads: [[leftHeads], [rightHeads]], places },
  ];
}

/** Pairs the rows key by key, in key order. `keepLeft` and `keepRight` keep a side's unmatched rows. */
export function sortedPairs(
  left: readonly Column[],
  right: readonly Column[],
  keepLeft: boolean,
  keepRight: boolean,
  kernels?: ColumnKernels,
): RowPairs {
  const stacked = left.flatMap((key, k) => stackKeys(key, right[k]));
  const { groups, order } = new Grouping(stacked, true, { kernels });
  const members = (start: number, end?: number): Members =>
    rowsByGroup(distinctOf(idsOf(groups).subarray(start, end), groups.firsts));
  return pairGroups(members(0, left[0].length), members(left[0].length), order, +keepLeft, +keepRight);
}

/** For each row of a merge, the key of its left row or, if it has none, of its right row. */
export function eitherKey(left: Column, right: Column, [leftTakes, rightTakes, runs]: RowPairs): Column {
  if (runs && repeatsExactly(left) && repeatsExactly(right))
    return takeColumn(eitherKey(left, right, runs.heads), runs.places);
  const [leftRows, rightRows] = [leftTakes, rightTakes].map(rowsOf);
  if (!leftRows.includes(-1)) return takeColumn(left, leftRows);
  const rightOnly = unclearedArray(Int32Array, leftRows.length);
  const rows = unclearedArray(Int32Array, leftRows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    if (leftRows[i] >= 0) rows[i] = leftRows[i];
    else {
      rows[i] = left.length + count;
      rightOnly[count++] = rightRows[i];
    }
  }
  return takeColumn(concatColumns([left, takeColumn(right, rightOnly.subarray(0, count))]), rows);
}

export function crossPairs(leftLength: number, rightLength: number): RowPairs {
  checkRowLimit('merge', leftLength * rightLength, 'Filter either side first.');
  const [leftRows, rightRows] = allocatePairs(leftLength * rightLength);
  for (let row = 0, next = 0; row < leftLength; row++) {
    for (let other = 0; other < rightLength; other++) {
      leftRows[next] = row;
      rightRows[next++] = other;
    }
  }
  return [[leftRows], [rightRows]];
}
