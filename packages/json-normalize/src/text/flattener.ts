import { BlockframeError, concatColumns, quote } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { FlattenSettings } from '../options.ts';
import { PathTree } from '../paths.ts';
import type { FlatColumns } from '../paths.ts';
import { mergeJsonSummaries } from '../schema.ts';
import type { JsonSchema, JsonSummary } from '../schema.ts';
import { ColumnMaker, needsKinds } from './columns.ts';
import { dtypeOfKinds } from './kinds.ts';
import { Scanner } from './scanner.ts';
import { ShortCut } from './short-cut.ts';
import type { Documents } from './short-cut.ts';
import { shapeOfSpan, withoutRepeatedKeys } from './spans.ts';
import type { JsonSpan } from './spans.ts';
import { Fault, JsonSource, OPEN_LIST, OPEN_OBJECT, skipSpace } from './syntax.ts';
import { Entries, Tape } from './tape.ts';
import type { Census } from './tape.ts';
import { sharedWorkspace } from './workspace.ts';

/** A tape takes about this much text, so that its offsets fit 32 bits however long the input is. */
const TAPE_BYTES = 2 ** 28;

/** The scanner works alone on this many bytes, so that small input never starts WebAssembly. */
const WORTH_A_KERNEL = 1 << 15;
/** Even if each fills a window, this many documents cannot overfill a tape. */
const MOST_FAMILIAR = 4096;

/** A low guess, since the untouched end of a large array costs nothing and growing it does. */
const BYTES_PER_VALUE = 12;

/** What may stand for a row: an object alone, or also a list or a plain value, or any value left whole. */
export type RowForm = 'object' | 'item' | 'whole';

/** Turns JSON documents, one a row, into columns. */
export class TextFlattener {
  private readonly tree: PathTree;
  private readonly scanner: Scanner;
  private readonly tapes: Tape[];
  private readonly form: RowForm;
  private taped = 0;
  private shortCut: ShortCut | null | undefined;
  private censuses: Census[] | undefined;

  constructor(settings: FlattenSettings, form: RowForm, expectedBytes: number) {
    this.tree = new PathTree(settings);
    this.tapes = [new Tape(Math.min(expectedBytes, TAPE_BYTES) / BYTES_PER_VALUE)];
    this.scanner = new Scanner(this.tree, this.tapes[0]);
    this.form = form;
  }

  addGap(): void {
    this.scanner.tape.endRow();
  }

  /** Counts text towards the current tape, and starts the next one if that is full. */
  private charge(size: number): void {
    if (this.taped > TAPE_BYTES) {
      this.tapes.push((this.scanner.tape = new Tape(TAPE_BYTES / BYTES_PER_VALUE)));
      this.taped = 0;
    }
    this.taped += size;
  }

  /** Adds the document between these offsets as a row; or adds nothing, and returns what is wrong with it. */
  add(source: JsonSource, start: number, end: number): Fault | undefined {
    this.charge(end - start);
    return source.wary || this.attempt(source, start, end) ? this.addWithCare(source, start, end) : undefined;
  }

  /** Adds a row for each item of a valid list, left whole, and returns how many. A Fault is thrown. */
  addItems(source: JsonSource, start: number, end: number): number {
    const { tree } = this;
    this.charge(end - start);
    tree.record++;
    return this.scanner.scanRows(source, start, tree.claim(tree.item(tree.root, 0)));
  }

  /** Adds the documents from `from` that need no scanner, if any, and returns the first that must go to `add`. */
  addFamiliar(documents: Documents, from: number, to: number): number {
    if (this.shortCut === undefined && this.taped > WORTH_A_KERNEL) {
      const workspace = this.form === 'object' ? sharedWorkspace() : null;
      this.shortCut = workspace && new ShortCut(workspace, this.scanner, this.tree);
    }
    if (!this.shortCut) return from;
    this.charge(0);
    const { bounds, stride } = documents;
    const next = this.shortCut.take(documents, from, Math.min(to, from + MOST_FAMILIAR));
    if (next > from) this.taped += bounds[stride * (next - 1) + 1] - bounds[stride * from];
    return next;
  }

  /** Scans in place, with no check for the document's end until it is over. So a fault found here is only a hint. */
  private attempt(source: JsonSource, start: number, end: number): Fault | undefined {
    const { tape } = this.scanner;
    this.tree.record++;
    try {
      const stop = this.scanRow(source, source.token(start));
      if (stop !== end && (stop > end || skipSpace(source.bytes, stop) < end)) throw new Fault('BAD_JSON', 'overrun');
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      tape.undoRow();
      return fault;
    }
    tape.endRow();
    return undefined;
  }

  private scanRow(source: JsonSource, at: number): number {
    const { scanner, tree, form } = this;
    const byte = source.bytes[at];
    if (byte === OPEN_OBJECT && form !== 'whole') return scanner.scanObject(source, at, tree.root);
    if (byte === OPEN_LIST && form === 'item') return scanner.scanItems(source, at, tree.root);
    const shape = shapeOfSpan({ source, start: at, end: at });
    if (shape === 'null') return source.skipValue(at, 0);
    if (form === 'object') throw notAnObject(shape);
    return scanner.scanWhole(source, at, tree.claim(tree.item(tree.root, 0)), 0);
  }

  private addWithCare(source: JsonSource, start: number, end: number): Fault | undefined {
    const malformed = source.check(start, end);
    if (malformed) return malformed;
    const alone = source.isolate(start, end);
    const fault = this.attempt(alone, 0, end - start);
    if (!fault || fault.code === 'FIELD_TOO_LARGE' || fault.code === 'TOO_MANY_COLUMNS') {
      return fault && new Fault(fault.code, fault.cause);
    }
    const span: JsonSpan = { source: alone, start: skipSpace(alone.bytes, 0), end: end - start };
    const rewritten = new TextEncoder().encode(`${withoutRepeatedKeys(span)}\0`);
    return this.attempt(new JsonSource(rewritten), 0, rewritten.length - 1);
  }

  private takeCensuses(): Census[] {
    return (this.censuses ??= this.tapes.map((tape) => tape.census(this.tree.fields.length)));
  }

  /** The fields that were found. No row may be added afterwards. */
  summary(): JsonSummary {
    const censuses = this.takeCensuses();
    const ids = censuses.length === 1 ? censuses[0].order : [...new Set(censuses.flatMap(({ order }) => order))];
    const fields = ids.map((id) => {
      const { name, list, keys } = this.tree.fields[id];
      return { name, kinds: censuses.reduce((kinds, census) => kinds | census.kinds[id], 0), list, keys };
    });
    return { fields };
  }

  private ownSchema(): JsonSchema {
    this.tree.checkNamedLists();
    return mergeJsonSummaries([this.summary()], this.tree.settings);
  }

  /** The columns of `schema`. Without one, these rows are the whole input. */
  finish(schema: JsonSchema = this.ownSchema()): FlatColumns {
    const { tapes, tree } = this;
    const parts = this.takeCensuses().map((census, t): Column[] => {
      const tape = tapes[t];
      const byField = new Array<Entries>(tree.fields.length);
      const planned = schema.fields.map(({ name, kinds, dtype }) => {
        const field = tree.fieldNamed(name);
        const seen = field ? census.kinds[field.id] : 0;
        if (dtypeOfKinds(kinds | seen) !== dtype) throw notInSchema(name);
        const entries = new Entries(field ? census.counts[field.id] : 0, tape.rows, needsKinds(dtype, seen));
        if (field) byField[field.id] = entries;
        return { entries, dtype, seen, interned: field?.interned ?? false };
      });
      const left = census.order.find((id) => census.counts[id] > 0 && !byField[id]);
      if (left !== undefined) throw notInSchema(tree.fields[left].name);
      tape.scatter(byField);
      const maker = new ColumnMaker(tape.pool, tape.rows);
      return planned.map(({ entries, dtype, seen, interned }) => maker.make(entries, dtype, seen, interned));
    });
    return {
      names: schema.fields.map(({ name }) => name),
      columns: parts.length === 1 ? parts[0] : parts[0].map((_, i) => concatColumns(parts.map((part) => part[i]))),
      length: tapes.reduce((rows, tape) => rows + tape.rows, 0),
    };
  }
}

export const notAnObject = (shape: string): Fault =>
  new Fault('NOT_AN_OBJECT', `expected a JSON object, but found ${shape === 'list' ? 'a list' : 'a single value'}`);

function notInSchema(column: string): BlockframeError {
  const message = `The values of ${quote(column)} do not fit the schema. Merge the summary of every chunk into it.`;
  return new BlockframeError('SCHEMA_MISMATCH', message, { column });
}
