import { groupSizes, rowsByGroup, sortedGroups } from '@blockframe/core/kit';
import type { Column, ColumnKernels, Distinct } from '@blockframe/core/kit';
import { checkRowLimit } from './checks.ts';
import { matchKeys, stackKeys } from './match-keys.ts';

/** For each row of a merge, its row in either table, or -1. Null stands for all of a table's rows, in order. */
export type RowPairs = readonly [Int32Array | null, Int32Array | null];

function allocatePairs(count: number): [Int32Array, Int32Array] {
  const wayOut = 'Keys that repeat on both sides multiply, missing ones too: drop duplicates or add a key.';
  checkRowLimit('merge', count, wayOut);
  return [new Int32Array(count), new Int32Array(count)];
}

function matchedOnly(partners: Int32Array): RowPairs {
  let count = 0;
  for (let row = 0; row < partners.length; row++) count += ~partners[row] >>> 31;
  const [rows, others] = allocatePairs(count);
  // Every row is written and only a matched one advances, which leaves no branch to mispredict.
  for (let row = 0, next = 0; next < count; row++) {
    rows[next] = row;
    others[next] = partners[row];
    next += ~partners[row] >>> 31;
  }
  return [rows, others];
}

/** Pairs each row of the leading table, in order, with its matches in the other. */
export function leadingPairs(
  leading: readonly Column[],
  other: readonly Column[],
  keepUnmatched: boolean,
  kernels?: ColumnKernels,
): RowPairs {
  const { known, count, sought, complete } = matchKeys(other, leading, kernels);
  // Ids go by first appearance, so the id of a key that never repeats is its row.
  if (count === known.length) return complete || keepUnmatched ? [null, sought] : matchedOnly(sought);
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
  return [rows, others];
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
  const { ids, firsts } = sortedGroups(stacked, { kernels });
  const lefts: Distinct = { ids: ids.subarray(0, left[0].length), firsts };
  const rights = rowsByGroup({ ids: ids.subarray(left[0].length), firsts });
  const leftSizes = groupSizes(lefts);
  const places = new Int32Array(firsts.length);
  let total = 0;
  for (let id = 0; id < places.length; id++) {
    places[id] = total;
    total += (leftSizes[id] || +keepRight) * (rights.starts[id + 1] - rights.starts[id] || +keepLeft);
  }
  const [leftRows, rightRows] = allocatePairs(total);
  const pair = (row: number, id: number): void => {
    const end = rights.starts[id + 1];
    let at = rights.starts[id];
    if (at === end && keepLeft) {
      leftRows[places[id]] = row;
      rightRows[places[id]++] = -1;
    }
    for (; at < end; at++) {
      leftRows[places[id]] = row;
      rightRows[places[id]++] = rights.rows[at];
    }
  };
  for (let row = 0; row < lefts.ids.length; row++) pair(row, ids[row]);
  if (keepRight) for (let id = 0; id < places.length; id++) if (leftSizes[id] === 0) pair(-1, id);
  return [leftRows, rightRows];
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
  return [leftRows, rightRows];
}
