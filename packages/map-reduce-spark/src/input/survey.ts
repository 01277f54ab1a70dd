// Spark cuts a text file at any line feed, also at one inside a quoted CSV field. A split cannot tell whether
// it starts inside one, so its survey reports how it would end in both cases, and the answers are then chained.
import { CsvRecordReader, csvLayout, joinBytes } from '@blockframe/io';
import type { CsvLayout } from '@blockframe/io';
import { asBuffer } from '../rows.ts';
import type { InputFile, Span } from '../steps.ts';

type Dialect = CsvLayout['dialect'];

const LF = 10;
const CR = 13;
const SPACE = 32;
const OPEN_OBJECT = 123;
/** No UTF-8 text starts with these, but the byte order marks of UTF-16 do. */
const NOT_UTF8 = 0xfe;
const LONGEST_TAIL = 1 << 22;
const NOTHING = new Uint8Array(0);

export interface Survey {
  readonly size: number;
  readonly lines: number;
  /** The lines of NDJSON that are not blank. */
  readonly documents: number;
  /**
   * The unfinished record at its end, if it starts between records and if it starts inside a quoted field.
   * Null where that cannot be handed on.
   */
  readonly tails: readonly [Uint8Array | null, Uint8Array | null];
  /** Of a CSV file's first split. */
  readonly layout?: CsvLayout;
}

const countLines = (bytes: Uint8Array): number => {
  const text = asBuffer(bytes);
  let lines = 0;
  for (let at = text.indexOf(LF); at >= 0; at = text.indexOf(LF, at + 1)) lines++;
  for (let at = text.indexOf(CR); at >= 0; at = text.indexOf(CR, at + 1)) lines += +(text[at + 1] !== LF);
  return lines;
};

function countDocuments(chunk: Buffer): number {
  let documents = 0;
  for (let at = 0; at < chunk.length; at++) {
    if (chunk[at] <= SPACE) continue;
    documents++;
    at = chunk.indexOf(LF, at);
  }
  return documents;
}

/** Follows the records through chunks that end with a line feed. */
class TailFinder {
  private readonly reader: CsvRecordReader;
  private readonly quote: number;
  private inside: boolean;
  private pieces: Uint8Array[] = [];
  /** Infinity while the record's start is unknown. */
  private size: number;

  constructor(dialect: Dialect, inside: boolean) {
    this.reader = new CsvRecordReader(dialect, 0);
    this.quote = dialect.quote;
    this.inside = inside;
    this.size = inside ? Infinity : 0;
  }

  get tail(): Uint8Array | null {
    return this.size > LONGEST_TAIL ? null : joinBytes(this.pieces);
  }

  /** Whether both are between records, from where they would go on alike. */
  meets(other: TailFinder): boolean {
    return !this.inside && !other.inside;
  }

  push(chunk: Buffer): void {
    const unfinished = chunk.includes(this.quote) ? this.lastUnfinished(chunk) : this.inside ? 0 : chunk.length;
    if (unfinished > 0) [this.pieces, this.size] = [[], 0];
    this.inside = unfinished < chunk.length;
    this.size += chunk.length - unfinished;
    if (this.inside && this.size <= LONGEST_TAIL) this.pieces.push(chunk.subarray(unfinished));
  }

  /** Where the chunk's last record starts if it goes on, and else the chunk's length. */
  private lastUnfinished(chunk: Buffer): number {
    const { reader, inside } = this;
    const bytes = inside ? Buffer.concat([Uint8Array.of(this.quote), chunk]) : chunk;
    let at = 0;
    while (at < bytes.length && reader.read(bytes, at, bytes.length, false)) at = reader.next;
    return Math.max(at - +inside, 0);
  }
}

/** The layout that a file's first lines give, unless they are too few. */
function layoutOf({ path, format, options }: InputFile, head: Buffer): CsvLayout | undefined {
  const { format: named, compression, maxDecompressedBytes, ...own } = options;
  return csvLayout(head, own, { complete: false, file: path, format });
}

/** Surveys a split of CSV in `dialect`, or without one of NDJSON. A first split finds the dialect itself. */
export async function surveySplit(
  file: InputFile,
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  isFirst: boolean,
  dialect: Dialect | undefined,
): Promise<Survey> {
  let finders = dialect && !isFirst ? [new TailFinder(dialect, false), new TailFinder(dialect, true)] : [];
  let head: Buffer | undefined = Buffer.alloc(0);
  let layout: CsvLayout | undefined;
  let firstByte: number | undefined;
  let size = 0;
  let lines = 0;
  let documents = 0;
  for await (let chunk of chunks) {
    size += chunk.length;
    lines += countLines(chunk);
    if (!dialect) documents += countDocuments(chunk);
    firstByte ??= chunk.find((byte) => byte !== LF && byte !== CR);
    if (dialect && isFirst && head && firstByte! < NOT_UTF8) {
      head = Buffer.concat([head, chunk]);
      if (!(layout = layoutOf(file, head))) continue;
      finders = [new TailFinder(layout.dialect, false)];
      [chunk, head] = [head.subarray(layout.dataOffset), undefined];
    }
    for (const finder of finders) finder.push(chunk);
    if (finders[1]?.meets(finders[0])) finders.pop();
  }
  if (finders.length > 0) return { size, lines, documents, layout, tails: [finders[0].tail, finders.at(-1)!.tail] };
  // The inner lines of a document that is printed over several are indented, and a list starts with a bracket.
  const startsRecord = !dialect && (firstByte ?? OPEN_OBJECT) === OPEN_OBJECT;
  return { size, lines, documents, tails: [startsRecord ? NOTHING : null, null] };
}

/** A file's splits as spans of whole records, or undefined if it must be read in one piece. */
export function spansOf(surveys: readonly Survey[]): Span[] | undefined {
  const [{ layout }] = surveys;
  const spans: Span[] = [];
  let carried: Uint8Array = NOTHING;
  let line = 1;
  let document = 0;
  for (const [i, { size, lines, documents, tails }] of surveys.entries()) {
    // In CSV, a quote that is open at the end of the file is for the reader to report.
    const tail = layout && i === surveys.length - 1 ? NOTHING : tails[+(carried.length > 0)];
    if (tail === null) return undefined;
    const start = i === 0 && layout ? { start: layout.dataOffset, line: layout.dataLine } : undefined;
    spans.push({
      carried,
      size,
      start: 0,
      end: size - tail.length,
      line: line - countLines(carried),
      document,
      layout,
      ...start,
    });
    carried = tail;
    line += lines;
    document += documents;
  }
  return spans;
}

/** The dialect that these options give to a file that has no habits of its own. */
export function usualDialect({ format, options: { sep, quotechar, comment } }: InputFile): Dialect {
  const options = { sep, quotechar, comment, names: ['a'] } as Parameters<typeof csvLayout>[1];
  return csvLayout(NOTHING, options, { complete: true, format })!.dialect;
}
