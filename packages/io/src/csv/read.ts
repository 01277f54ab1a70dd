import type { AnyEngine, Frame, OpenSchema } from '@blockframe/core';
import { deliverNotices } from '@blockframe/core/kit';
import { toUtf8, utf8Chunks } from '../decode.ts';
import type { TextInput } from '../decode.ts';
import type { Source } from '../files/source.ts';
import { csvLayout } from './layout.ts';
import { checkReadOptions } from './options.ts';
import type { CsvOptions } from './options.ts';
import { openCsv, settleCsv } from './parts.ts';
import { TableReader } from './table-reader.ts';

/**
 * Reads CSV text or bytes. The separator, the header and each dtype are recognised unless given.
 * @example readCsv(engine, 'city;rain\nOslo;76,3\n')
 */
export function readCsv<P>(engine: AnyEngine<P>, input: TextInput, options: CsvOptions = {}): Frame<OpenSchema, P> {
  checkReadOptions(options);
  const bytes = toUtf8(input, { encoding: options.encoding, keepBom: true });
  const layout = csvLayout(bytes, options, { complete: true })!;
  const data = bytes.subarray(layout.dataOffset);
  const reader = new TableReader(engine, layout, layout.dataLine, options.onBadRow);
  reader.push(data, true);
  const schema = settleCsv(layout, [reader.summary()]);
  if (reader.reread(schema.columns)) reader.push(data, true);
  deliverNotices(schema.notices, options.onNotice);
  return reader.frame<P>(schema);
}

async function feed(
  reader: TableReader,
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  skip: number,
  kept?: Uint8Array[],
): Promise<void> {
  for await (const chunk of chunks) {
    kept?.push(chunk);
    reader.push(chunk.subarray(skip), false);
    skip = Math.max(skip - chunk.length, 0);
    if (reader.done) break;
  }
  reader.push(new Uint8Array(0), true);
}

/** `readCsv` for a stream. One that cannot be read twice is kept until the dtypes are settled. */
export async function readCsvSource(
  engine: AnyEngine,
  source: Source,
  options: CsvOptions,
  format: string,
): Promise<Frame> {
  const file = source.name;
  const { layout, data, close } = await openCsv(source.scan?.() ?? source.chunks(), options, { file, format });
  const kept = source.scan ? undefined : [];
  let reader: TableReader;
  try {
    reader = new TableReader(engine, layout, layout.dataLine, options.onBadRow);
    await feed(reader, data, 0, kept);
  } finally {
    await close();
  }
  const schema = settleCsv(layout, [reader.summary()]);
  if (reader.reread(schema.columns)) {
    if (kept) await feed(reader, kept, 0);
    else
      await feed(
        reader,
        utf8Chunks(source.scan!(), { encoding: options.encoding, file, keepBom: true }),
        layout.dataOffset,
      );
  }
  deliverNotices(schema.notices, options.onNotice);
  return reader.frame(schema);
}
