import type { Frame, FrameMethods, OpenSchema, Plugin, WithPlugins } from '@blockframe/core';
import { arrowFormat, readArrow, toArrow } from './arrow-calls.ts';
import type { ArrowOptions } from './arrow-calls.ts';
import { parquetFormat, readParquet, toParquet } from './parquet-calls.ts';
import type { ParquetOptions } from './parquet-calls.ts';
import type { ReadOptions } from './reading.ts';

export interface IoArrowFrame extends FrameMethods {
  /**
   * The frame as Arrow IPC, with its dtypes, gaps, labels and storage.
   * @example await df.toArrow({ format: 'stream' })
   */
  toArrow(options?: ArrowOptions): Promise<Uint8Array<ArrayBuffer>>;
  /**
   * The frame as a Parquet file, with its dtypes, gaps, labels and storage.
   * @example await df.toParquet()
   */
  toParquet(options?: ParquetOptions): Promise<Uint8Array<ArrayBuffer>>;
}

export interface IoArrowFunctions extends WithPlugins {
  /**
   * Reads an Arrow IPC file or stream, or a Feather file.
   * @example await readArrow(bytes, { columns: ['id'] })
   */
  readArrow(bytes: Uint8Array | ArrayBuffer, options?: ReadOptions): Promise<Frame<OpenSchema, this['$plugins']>>;
  /**
   * Reads a Parquet file.
   * @example await readParquet(bytes, { columns: ['id'] })
   */
  readParquet(bytes: Uint8Array | ArrayBuffer, options?: ReadOptions): Promise<Frame<OpenSchema, this['$plugins']>>;
}

export interface IoArrowTypes {
  frame: IoArrowFrame;
  functions: IoArrowFunctions;
}

/**
 * Arrow IPC and Parquet, both ways. Their libraries are loaded on first use.
 * @example const { readParquet } = createEngine(ioArrow());
 */
export function ioArrow(): Plugin<IoArrowTypes> {
  return {
    name: 'io-arrow',
    frame: { toArrow, toParquet },
    functions: { readArrow, readParquet },
    formats: {
      arrow: arrowFormat(['.arrow', '.feather', '.ipc'], 'file'),
      arrows: arrowFormat(['.arrows'], 'stream'),
      parquet: parquetFormat,
    },
  };
}
