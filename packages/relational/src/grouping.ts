import type { GroupByData, Table } from '@blockframe/core';
import {
  columnsOf,
  groupGaps,
  groupRows,
  idPositions,
  idsOf,
  kernelsOf,
  orderOfGroups,
  perArrayType,
  rowsByGroup,
  rowsOfMask,
  sequence,
  sliceColumn,
  sliceLabels,
  takeColumn,
  takeColumns,
  takeRows,
  takeValues,
  withColumns,
} from '@blockframe/core/kit';
import type { Column, Distinct, GroupIds, GroupOptions, Positions } from '@blockframe/core/kit';
import { columnsNamed } from './names.ts';

const lookUpSlots = /* @__PURE__ */ perArrayType((ids: GroupIds, bySlot: Uint8Array) => {
  const mask = new Uint8Array(ids.length);
  for (let row = 0; row < ids.length; row++) mask[row] = bySlot[ids[row] + 1];
  return mask;
});

/**
 * The groups of a frame. Their ids go by first appearance even when they are sorted, because it is
 * cheaper to reorder one result a group than to renumber every row.
 */
export class Grouping {
  readonly groups: Distinct;
  private readonly source: readonly Column[];
  private keysById: readonly Column[] | undefined;
  private readonly sort: boolean;
  private readonly kernels: GroupOptions['kernels'];
  private sorted: Int32Array | undefined;
  private positions: Positions | undefined;
  private searched = false;
  private listed: ReturnType<typeof rowsByGroup> | undefined;

  constructor(keys: readonly Column[], sort: boolean, options: GroupOptions) {
    const [key] = keys;
    const mayFindOrder = sort && keys.length === 1 && !key.codes && !key.presence;
    const ordered = mayFindOrder ? options.kernels?.distinct(key, 'order') : undefined;
    this.groups = !ordered ? groupRows(keys, options) : options.dropna ? ordered : groupGaps(ordered);
    this.source = keys;
    this.kernels = options.kernels;
    this.sort = sort;
  }

  get count(): number {
    return this.groups.firsts.length;
  }

  /** The ids in the order in which users see the groups. */
  get order(): Int32Array {
    return (this.sorted ??= this.sort
      ? (this.groups.order ?? orderOfGroups(this.keys, this.kernels))
      : sequence(this.count));
  }

  /** Group `id` is `rows[starts[id] .. starts[id + 1]]`. */
  get members(): ReturnType<typeof rowsByGroup> {
    return (this.listed ??= rowsByGroup(this.groups));
  }

  /** One group's rows. The first call searches for them, and later ones list all the groups. */
  rowsOf(id: number): Int32Array {
    const searches = !this.searched && !this.listed;
    this.searched = true;
    if (searches) return rowsOfMask(this.mark(new Uint8Array(this.count).fill(1, id, id + 1)));
    const { rows, starts } = this.members;
    return rows.subarray(starts[id], starts[id + 1]);
  }

  /** Gives each row its group's value, from a column with a row for each id, and a row with no group a gap. */
  spread(column: Column): Column {
    return takeColumn(column, (this.positions ??= idPositions(this.groups)));
  }

  /** `spread` for a mask, in which a row with no group gets 0. */
  mark(mask: Uint8Array): Uint8Array {
    const bySlot = new Uint8Array(mask.length + 1);
    bySlot.set(mask, 1);
    return lookUpSlots(idsOf(this.groups), bySlot);
  }

  /** The keys, a row an id. */
  get keys(): readonly Column[] {
    const { source, groups, kernels } = this;
    return (this.keysById ??= this.count === source[0].length ? source : takeColumns(source, groups.firsts, kernels));
  }

  /** The keys in the order in which users see the groups. */
  arrangedKeys(): readonly Column[] {
    const once = this.sort && this.groups.order;
    return once ? takeColumns(this.source, takeValues(this.groups.firsts, once)) : this.arrange(this.keys);
  }

  /** Columns with a row for each id, in the order in which users see the groups. */
  arrange(columns: readonly Column[]): readonly Column[] {
    return this.sort ? takeColumns(columns, this.order) : columns;
  }

  /** Gathers the table by group once, so that each group's rows are then a view. */
  splitter<T extends Table>(table: T): (id: number) => T {
    const { rows, starts } = this.members;
    const gathered = takeRows(table, rows);
    return (id) => {
      const data = columnsOf(gathered).map((column) => sliceColumn(column, starts[id], starts[id + 1]));
      return withColumns(gathered, data, sliceLabels(gathered.labels, starts[id], starts[id + 1]));
    };
  }

  /** Calls `visit` on each group's rows, in order, and lists the results by id. */
  map<T extends Table, Result>(table: T, visit: (group: T, id: number) => Result): Result[] {
    const groupOf = this.splitter(table);
    const results = new Array<Result>(this.count);
    for (const id of this.order) results[id] = visit(groupOf(id), id);
    return results;
  }
}

/** By the list of keys, which a GroupBy shares with those that `select` makes from it. */
const groupings = /* @__PURE__ */ new WeakMap<readonly string[], Grouping>();

/** The groups, which are found once for each `groupby`. */
export function groupingOf({ frame, keys, sort, dropna }: GroupByData): Grouping {
  let grouping = groupings.get(keys);
  if (!grouping) {
    grouping = new Grouping(columnsNamed(frame, keys), sort, { dropna, kernels: kernelsOf(frame) });
    groupings.set(keys, grouping);
  }
  return grouping;
}
