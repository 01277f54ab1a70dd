import {
  columnFromValues,
  isMissing,
  isRecord,
  MAX_JSON_DEPTH,
  presenceFromRows,
  spreadColumn,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { reduceList } from './lists.ts';
import type { FlattenSettings } from './options.ts';
import { PathTree } from './paths.ts';
import type { FlatColumns, Path } from './paths.ts';
import { arrangeFields } from './schema.ts';
import { grown } from './text/pool.ts';
import type { JsonShape } from './text/spans.ts';
import { tooDeep } from './text/syntax.ts';

export function shapeOfValue(value: unknown): JsonShape {
  if (isMissing(value)) return 'null';
  return Array.isArray(value) ? 'list' : isRecord(value) ? 'object' : 'scalar';
}

/** The values of one field that are not gaps, and their rows. */
class FieldValues {
  readonly values: unknown[] = [];
  private rows: Int32Array = new Int32Array(16);

  add(value: unknown, row: number): void {
    const count = this.values.length;
    if (count === this.rows.length) this.rows = grown(this.rows, 8 * count);
    this.rows[count] = row;
    this.values[count] = value;
  }

  toColumn(length: number): Column {
    const { values, rows } = this;
    return spreadColumn(columnFromValues(values), presenceFromRows(rows.subarray(0, values.length), length));
  }
}

/** Turns JavaScript records, one a row, into columns. What is wrong with one is thrown as a Fault. */
export class RecordFlattener {
  private readonly tree: PathTree;
  private readonly byField: FieldValues[] = [];
  private length = 0;

  constructor(settings: FlattenSettings) {
    this.tree = new PathTree(settings);
  }

  /** An object gives its fields, a list the columns 0, 1 and so on, and any other value the column 0. */
  add(row: unknown, shape: JsonShape): void {
    const { tree } = this;
    tree.record++;
    if (shape === 'object') this.addObject(row as Record<string, unknown>, tree.root);
    else if (shape !== 'null') this.addItems(shape === 'list' ? (row as unknown[]) : [row], tree.root);
    this.length++;
  }

  private addObject(object: Record<string, unknown>, parent: Path): void {
    if (parent.depth >= MAX_JSON_DEPTH) throw tooDeep(-1);
    const { tree } = this;
    let previous: Path | null = null;
    let path = parent.first;
    for (const key in object) {
      // V8 makes this check free inside a for-in loop, but only in this spelling.
      if (!Object.prototype.hasOwnProperty.call(object, key)) continue;
      if (path === null || path.key !== key) {
        path = tree.child(parent, key);
        if (previous === null) parent.first = path;
        else previous.next = path;
      }
      path.seenIn = tree.record;
      this.addValue(object[key], path);
      previous = path;
      path = path.next;
    }
  }

  private addItems(items: readonly unknown[], parent: Path): void {
    if (parent.depth >= MAX_JSON_DEPTH) throw tooDeep(-1);
    for (let i = 0; i < items.length; i++) this.addValue(items[i], this.tree.item(parent, i));
  }

  private addValue(value: unknown, path: Path): void {
    if (typeof value !== 'object') return this.push(value, path);
    if (!Array.isArray(value))
      return path.opens && isRecord(value) ? this.addObject(value, path) : this.push(value, path);
    if (path.lists === null) return this.push(value, path);
    for (const mode of path.lists) {
      if (mode === 'spread') this.addItems(value, path);
      else if (mode === 'keep') this.push(value, path);
      else this.push(reduceList(value, mode, path.name), this.tree.reduction(path, mode));
    }
  }

  private push(value: unknown, path: Path): void {
    const { id } = this.tree.claim(path);
    if (id === this.byField.length) this.byField.push(new FieldValues());
    if (value != null && value === value) this.byField[id].add(value, this.length);
  }

  finish(): FlatColumns {
    const { byField, length } = this;
    this.tree.checkNamedLists();
    const fields = arrangeFields(this.tree.fields, ({ id }) => byField[id].values.length === 0);
    const columns = fields.map(({ id }) => byField[id].toColumn(length));
    return { names: fields.map(({ name }) => name), columns, length };
  }
}
