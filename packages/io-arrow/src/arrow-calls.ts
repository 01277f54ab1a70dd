import { checkChoice, checkOptions } from '@blockframe/core/kit';
import type { AnyEngine, FileFormat, Frame, FrameData, OpenSchema } from '@blockframe/core';
import { Reading } from './reading.ts';
import type { ReadOptions } from './reading.ts';

export interface ArrowOptions {
  /** The IPC file format, which is also Feather, or the IPC stream format. By default `file`. */
  format?: 'file' | 'stream';
}

/** Synchronous calls between a frame and Arrow IPC stream bytes. */
export interface IpcCodec {
  encode(frame: FrameData): Uint8Array<ArrayBuffer>;
  decode<P>(engine: AnyEngine<P>, bytes: Uint8Array | ArrayBuffer): Frame<OpenSchema, P>;
}

function formatOf(options: ArrowOptions, usual: 'file' | 'stream'): 'file' | 'stream' {
  checkOptions('toArrow', options, ['format']);
  return checkChoice('format', options.format ?? usual, ['file', 'stream']);
}

/**
 * Reads an Arrow IPC file or stream, or a Feather file.
 * @example await readArrow(engine, bytes, { columns: ['id'] })
 */
export async function readArrow<P>(
  engine: AnyEngine<P>,
  bytes: Uint8Array | ArrayBuffer,
  options?: ReadOptions,
): Promise<Frame<OpenSchema, P>> {
  return (await import('./arrow/read.ts')).decodeArrow(engine, new Reading('Arrow', bytes, options));
}

/**
 * The frame as Arrow IPC, with its dtypes, gaps, labels and storage.
 * @example await toArrow(df, { format: 'stream' })
 */
export async function toArrow(frame: FrameData, options: ArrowOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  const format = formatOf(options, 'file');
  return (await import('./arrow/write.ts')).encodeArrow(frame, format, true);
}

/**
 * Loads the Arrow library once, for code that passes many small frames and cannot wait for each.
 * @example const ipc = await loadIpcCodec(); ipc.decode(engine, ipc.encode(df))
 */
export async function loadIpcCodec(): Promise<IpcCodec> {
  const [{ decodeArrowAtOnce }, { encodeArrow }] = await Promise.all([
    import('./arrow/read.ts'),
    import('./arrow/write.ts'),
  ]);
  return {
    encode: (frame) => encodeArrow(frame, 'stream', false),
    decode: (engine, bytes) => decodeArrowAtOnce(engine, Object.assign(new Reading('Arrow', bytes), { trusted: true })),
  };
}

export function arrowFormat(extensions: readonly string[], usual: 'file' | 'stream'): FileFormat {
  return {
    extensions,
    async read(engine, source, options) {
      const [{ decodeArrow }, bytes] = await Promise.all([import('./arrow/read.ts'), source.bytes()]);
      return decodeArrow(engine, new Reading('Arrow', bytes, options, source));
    },
    async *write(parts, options) {
      const format = formatOf(options, usual);
      yield* (await import('./arrow/write.ts')).streamArrow(parts, format);
    },
  };
}
