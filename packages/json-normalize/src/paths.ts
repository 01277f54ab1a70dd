import { BlockframeError, quote } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { MAX_COLUMNS } from './options.ts';
import type { FlattenSettings, ListMode } from './options.ts';
import { tooManyColumns } from './schema.ts';
import { Fault } from './text/syntax.ts';

/** Named columns of `length` rows. */
export interface FlatColumns {
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly length: number;
}

/** A column in the making. Several paths can share one, such as `a.b` and `a` then `b`. */
export class Field {
  readonly id: number;
  readonly name: string;
  /** The name of the list that it was spread or reduced from. */
  readonly list: string | null;
  readonly paths: Path[] = [];
  /** The last record that gave it a value. */
  seenIn = -1;
  interned = true;
  texts = 0;
  distinctTexts = 0;

  constructor(id: number, { name, list }: Path) {
    this.id = id;
    this.name = name;
    this.list = list;
  }

  get keys(): string[] {
    return keysOf(this.paths[0]);
  }
}

/** A place in the records: the keys that lead there from the top. */
export class Path {
  readonly id: number;
  readonly parent: Path | null;
  readonly key: string;
  readonly name: string;
  readonly depth: number;
  /** Whether an object here is flattened, or else kept whole. */
  readonly opens: boolean;
  /** What becomes of a list here; null if it is only kept. */
  readonly lists: readonly ListMode[] | null;
  readonly list: string | null;
  field: Field | null = null;
  children: Map<string, Path> | null = null;
  items: Path[] | null = null;
  reductions: Partial<Record<ListMode, Path>> | null = null;
  /** The last record that had this path. */
  seenIn = -1;
  /** The key that last came first in this object, and the one that last came after this key. */
  first: Path | null = null;
  next: Path | null = null;
  /** Where the scanner keeps the last spelling of the key. */
  keyStart = 0;
  keySize = 0;

  constructor(id: number, parent: Path | null, key: string, settings: FlattenSettings, inList: boolean) {
    this.id = id;
    this.parent = parent;
    this.key = key;
    this.name = parent?.parent ? parent.name + settings.sep + key : settings.prefix + key;
    this.depth = parent ? parent.depth + 1 : 0;
    this.opens = this.depth <= settings.maxLevel;
    this.lists = settings.namedLists?.get(this.name) ?? settings.everyList;
    this.list = parent?.list ?? (inList && parent?.parent ? parent.name : null);
  }
}

function keysOf(path: Path): string[] {
  const keys = new Array<string>(path.depth);
  for (; path.parent; path = path.parent) keys[path.depth - 1] = path.key;
  return keys;
}

const spell = (path: Path): string => keysOf(path).map(quote).join(' > ');

/** Objects with no values make no columns, but still cost memory; so paths have a limit of their own. */
const PATHS_PER_COLUMN = 20;
const LEAST_PATH_LIMIT = 100_000;

/** Every path met so far, and the column of each. It is the same for JSON text and for records. */
export class PathTree {
  readonly settings: FlattenSettings;
  readonly root: Path;
  readonly fields: Field[] = [];
  /** The paths that have a field, in the order in which they got it. */
  readonly attached: Path[] = [];
  /** Counts up for each record, so that `seenIn` never needs clearing. */
  record = 0;
  private readonly paths: Path[] = [];
  private readonly byName = new Map<string, Field>();

  constructor(settings: FlattenSettings) {
    this.settings = settings;
    this.root = this.add(null, '', false);
  }

  private add(parent: Path | null, key: string, inList: boolean): Path {
    const { paths, settings } = this;
    if (paths.length > Math.max(PATHS_PER_COLUMN * settings.maxColumns, LEAST_PATH_LIMIT)) {
      throw this.overflow(paths.slice(-MAX_COLUMNS));
    }
    const path = new Path(paths.length, parent, key, settings, inList);
    paths.push(path);
    return path;
  }

  private overflow(paths: readonly Path[]): Fault {
    const fields = paths.map((path) => ({ name: path.name, list: path.list, keys: keysOf(path) }));
    return new Fault('TOO_MANY_COLUMNS', tooManyColumns(fields, this.settings.maxColumns));
  }

  /** Refuses a name in `lists` that no path has, since a misspelt one would silently change the result. */
  checkNamedLists(): void {
    if (this.fields.length === 0) return;
    for (const column of this.settings.namedLists?.keys() ?? []) {
      if (this.paths.some(({ name }) => name === column)) continue;
      const known = this.fields.slice(0, 10).map(({ name }) => quote(name));
      const message = `lists names ${quote(column)}, which no record has. Give a column's full name, such as ${known.join(', ')}.`;
      throw new BlockframeError('UNKNOWN_COLUMN', message, { column });
    }
  }

  child(parent: Path, key: string): Path {
    const children = (parent.children ??= new Map<string, Path>());
    let path = children.get(key);
    if (!path) children.set(key, (path = this.add(parent, key, false)));
    return path;
  }

  item(parent: Path, position: number): Path {
    const path = ((parent.items ??= [])[position] ??= this.add(parent, String(position), true));
    path.seenIn = this.record;
    return path;
  }

  reduction(parent: Path, mode: ListMode): Path {
    const path = ((parent.reductions ??= {})[mode] ??= this.add(parent, mode, true));
    path.seenIn = this.record;
    return path;
  }

  fieldNamed(name: string): Field | undefined {
    return this.byName.get(name);
  }

  /** The field that takes the current record's value at `path`. */
  claim(path: Path): Field {
    const field = path.field ?? this.attach(path);
    if (field.seenIn === this.record) throw this.collision(field, path);
    field.seenIn = this.record;
    return field;
  }

  private attach(path: Path): Field {
    const { fields, byName } = this;
    let field = byName.get(path.name);
    if (!field) {
      if (fields.length >= this.settings.maxColumns)
        throw this.overflow([...fields.map(({ paths }) => paths[0]), path]);
      fields.push((field = new Field(fields.length, path)));
      byName.set(path.name, field);
    }
    field.paths.push(path);
    this.attached.push(path);
    return (path.field = field);
  }

  private collision(field: Field, path: Path): Fault {
    const other = field.paths.find((rival) => rival !== path && rival.seenIn === this.record) ?? path;
    const cause = `the paths ${spell(other)} and ${spell(path)} would both be the column ${quote(field.name)}`;
    return new Fault('DUPLICATE_COLUMN', `${cause}. Pass another sep, or a lower maxLevel`);
  }
}
