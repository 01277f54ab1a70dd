// What passes between Spark and a script is lines of tab-separated fields. Spark corrupts raw line breaks,
// tabs, `\N` and bytes that are no UTF-8, so every field is a number or base64.
import { deserialize, serialize } from 'node:v8';
import { deflateSync, inflateSync } from 'node:zlib';
import { packError, unpackError } from '@blockframe/map-reduce';
import type { PackedError } from '@blockframe/map-reduce';

/** A row that a script writes. */
export interface Row {
  /** The reduce task that it is for or from; 0 where there is none. */
  readonly part: number;
  /** The piece of the input that it came from. */
  readonly piece: number;
  /** Its place among the rows of that part and piece, or `SCHEMA`. */
  readonly seq: number;
  readonly payload: Uint8Array;
}

/** The `seq` of a row that holds the schema of the others. */
export const SCHEMA = -1;
/** The `part` of a row that fails its task, and of one that only shows that the script lives. */
export const FAILURE = -1;
export const HEARTBEAT = -2;

export const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

export const lineOf = ({ part, piece, seq, payload }: Row): string =>
  `${part}\t${piece}\t${seq}\t${asBuffer(payload).toString('base64')}\n`;

export const packValue = (value: unknown): Uint8Array => deflateSync(serialize(value), { level: 1 });
export const unpackValue = <T>(bytes: Uint8Array): T => deserialize(inflateSync(bytes)) as T;

/** Spark raises this row's payload as an error, in whose text `failureIn` finds it again. */
export const failureLine = (error: unknown): string =>
  `${FAILURE}\t0\t0\tblockframe:${asBuffer(packValue(packError(error))).toString('base64')}:\n`;

export function failureIn(text: string): Error | undefined {
  // Other errors may quote the query, which holds the failure for a worker without Node.
  const packed = /\[USER_RAISED_EXCEPTION\] blockframe:([\w+/=]+):/.exec(text)?.[1];
  try {
    return unpackError(unpackValue<PackedError>(Buffer.from(packed ?? '', 'base64')));
  } catch {
    return undefined;
  }
}

/** Lines that follow each other and have the same first field. */
export interface Run {
  readonly source: string;
  /** The second fields, still in base64. */
  readonly payloads: string[];
}

/** Cuts a script's input, as Latin-1 text, into runs. One source may fill several. */
export async function* readRuns(chunks: AsyncIterable<string> | Iterable<string>): AsyncGenerator<Run> {
  let rest = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    let run: Run | undefined;
    for (const line of lines) {
      const tab = line.indexOf('\t');
      if (tab !== run?.source.length || !line.startsWith(run.source)) {
        if (run) yield run;
        run = { source: line.slice(0, tab), payloads: [] };
      }
      run.payloads.push(line.slice(tab + 1));
    }
    if (run) yield run;
  }
  if (rest !== '') throw new Error("Spark's input to the script ended within a line.");
}

/** Each source's runs in turn. What the reader of one leaves is skipped. */
export async function* bySource(
  runs: AsyncIterable<Run>,
): AsyncGenerator<[source: string, payloads: AsyncIterable<string[]>]> {
  const iterator = runs[Symbol.asyncIterator]();
  let next = await iterator.next();
  async function* payloadsOf(source: string): AsyncGenerator<string[]> {
    for (; !next.done && next.value.source === source; next = await iterator.next()) yield next.value.payloads;
  }
  while (!next.done) {
    const { source } = next.value;
    yield [source, payloadsOf(source)];
    for await (const unread of payloadsOf(source)) void unread;
  }
}

export async function* eachPayload(payloads: AsyncIterable<string[]>): AsyncGenerator<Uint8Array> {
  for await (const texts of payloads) for (const text of texts) yield Buffer.from(text, 'base64');
}

/** The bytes of a text file, from its lines. Each chunk ends with a line feed. */
export async function* joinLines(payloads: AsyncIterable<string[]>): AsyncGenerator<Buffer> {
  for await (const texts of payloads) {
    const bytes = Buffer.allocUnsafe(texts.reduce((most, { length }) => most + length + 1, 0));
    let end = 0;
    for (const text of texts) {
      end += bytes.write(text, end, 'base64');
      bytes[end++] = 10;
    }
    yield bytes.subarray(0, end);
  }
}
