import { BlockframeError, concatBytes, escapeControls, isUtf8, isWellFormed, quote } from '@blockframe/core/kit';

/** What the synchronous readers take. */
export type TextInput = string | Uint8Array | ArrayBuffer;

export interface DecodeOptions {
  /** A label that `TextDecoder` knows. UTF-8 by default. */
  encoding?: string;
  /** What messages call the input. */
  file?: string;
  /** Leaves a byte order mark in place, so that offsets stay those of the file. */
  keepBom?: boolean;
}

export const LF = 10;
export const CR = 13;

/** The bytes at the start of an input that `checkHead` looks at. */
const HEAD_BYTES = 1024;
const DECODE_STEP = 1 << 20;

const BINARY_FORMATS: readonly (readonly [signature: string, what: string])[] = [
  ['PK\x03\x04', 'a ZIP archive or an .xlsx workbook. Unpack it, or save the sheet as CSV'],
  ['\xd0\xcf\x11\xe0', 'an .xls workbook. Save the sheet as CSV'],
  ['\x1f\x8b', 'compressed with gzip. Give it a name that ends in .gz, or decompress it'],
  ['PAR1\x15', 'a Parquet file. Read it as that format'],
  ['ARROW1\0', 'an Arrow file. Read it as that format'],
  ['%PDF-', 'a PDF document. Export the table as CSV'],
];

/** An error about a line of the input, or about all of it. Its message starts with the place. */
export function inputError(
  code: string,
  problem: string,
  place: { file?: string; line?: number; column?: string; cause?: unknown },
): BlockframeError {
  const { file, line, column } = place;
  const parts = [
    file && escapeControls(file),
    line && `${file ? 'line' : 'Line'} ${line}`,
    column !== undefined && `column ${quote(column)}`,
  ].filter(Boolean);
  return new BlockframeError(code, parts.length > 0 ? `${parts.join(', ')}: ${problem}` : problem, place);
}

function badEncoding(encoding: string, file?: string, line?: number): BlockframeError {
  const problem = `The text is not valid ${encoding}. Name its encoding with the encoding option, such as "windows-1252" or "utf-16le".`;
  return inputError('BAD_ENCODING', problem, { file, line });
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  } catch (cause) {
    const message = `encoding must be a label that TextDecoder knows, such as "windows-1252", not ${quote(encoding)}.`;
    throw new BlockframeError('BAD_OPTION', message, { cause });
  }
}

/** Whether bytes in this encoding need no conversion. */
export const isUtf8Label = (encoding?: string): boolean =>
  encoding === undefined || decoderFor(encoding).encoding === 'utf-8';

/** Throws, naming the line, unless `bytes` are UTF-8. They must not start or end inside a character. */
export function checkUtf8(bytes: Uint8Array, file?: string, firstLine: number = 1): void {
  if (isUtf8(bytes)) return;
  let line = firstLine;
  for (let start = 0, at = 0; at < bytes.length; at++) {
    if (bytes[at] !== LF && bytes[at] !== CR) continue;
    if (!isUtf8(bytes.subarray(start, at))) break;
    if (bytes[at] === CR || bytes[at - 1] !== CR) line++;
    start = at;
  }
  throw badEncoding('UTF-8', file, line);
}

/** Refuses the start of an input that is no text, or is UTF-16, whose ASCII range passes as UTF-8. */
function checkHead(head: Uint8Array, { encoding, file }: DecodeOptions): void {
  for (const [signature, what] of BINARY_FORMATS) {
    if (head[0] !== signature.charCodeAt(0) || String.fromCharCode(...head.subarray(0, signature.length)) !== signature)
      continue;
    throw inputError('UNSUPPORTED_FORMAT', `This is not text: it is ${what}.`, { file });
  }
  if (encoding !== undefined) return;
  if (head[0] >= 0xfe) throw badEncoding('UTF-8', file, 1);
  for (let at = 0, end = Math.min(head.length, HEAD_BYTES); at < end && head[at] !== LF; at++) {
    if (head[at] === 0) throw badEncoding('UTF-8', file, 1);
  }
}

/** The length of the byte order mark that UTF-8 bytes start with: 3 or 0. */
export const bomLength = (bytes: Uint8Array): number =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;

/** The start of UTF-8 input without its byte order mark, once it is known to be text. */
export function openText(head: Uint8Array, options: DecodeOptions): Uint8Array {
  checkHead(head, options);
  return options.keepBom ? head : head.subarray(bomLength(head));
}

/** One array with the bytes of all. A single piece is not copied. */
export const joinBytes = (pieces: readonly Uint8Array[]): Uint8Array =>
  pieces.length === 1 ? pieces[0] : concatBytes(pieces);

/** Bytes as a plain Uint8Array, since a Buffer's `slice` does not copy. Anything else is refused. */
export function plainBytes(input: unknown): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (Object.prototype.toString.call(input) === '[object ArrayBuffer]') return new Uint8Array(input as ArrayBuffer);
  throw new BlockframeError('BAD_INPUT', `The input must be text or bytes, not ${quote(input)}.`);
}

/** Converts one chunk after another to UTF-8; call it with none at the end. */
function converter({ encoding, file }: DecodeOptions): (chunk?: Uint8Array) => Uint8Array {
  const decoder = decoderFor(encoding!);
  const encoder = new TextEncoder();
  return (chunk) => {
    try {
      return encoder.encode(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw badEncoding(decoder.encoding, file);
    }
  };
}

/** Input as UTF-8 with no byte order mark. UTF-8 bytes are neither copied nor validated: see `checkUtf8`. */
export function toUtf8(input: TextInput, options: DecodeOptions = {}): Uint8Array {
  if (typeof input === 'string') {
    if (isWellFormed(input)) return openText(new TextEncoder().encode(input), options);
    const line = input.slice(0, input.search(/\p{Surrogate}/u)).split(/\r\n?|\n/).length;
    throw inputError('BAD_ENCODING', 'The text has half of a surrogate pair. Mend it with toWellFormed().', { line });
  }
  const bytes = plainBytes(input);
  if (isUtf8Label(options.encoding)) return openText(bytes, options);
  const convert = converter(options);
  const pieces: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; at += DECODE_STEP) pieces.push(convert(bytes.subarray(at, at + DECODE_STEP)));
  return openText(joinBytes([...pieces, convert()]), options);
}

/** `toUtf8` for a stream. A chunk may end inside a character. */
export async function* utf8Chunks(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  options: DecodeOptions = {},
): AsyncGenerator<Uint8Array> {
  const convert = isUtf8Label(options.encoding) ? undefined : converter(options);
  let head: Uint8Array | undefined = new Uint8Array(0);
  for await (const chunk of chunks) {
    const bytes = convert ? convert(chunk) : plainBytes(chunk);
    if (!head) yield bytes;
    else if (head.length + bytes.length < HEAD_BYTES) head = joinBytes([head, bytes]);
    else {
      yield openText(head.length > 0 ? joinBytes([head, bytes]) : bytes, options);
      head = undefined;
    }
  }
  convert?.();
  if (head) yield openText(head, options);
}
