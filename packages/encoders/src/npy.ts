import type { FileFormat, FrameData } from '@blockframe/core';
import { DTYPES, kernelsOf, sliceColumn } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { fillMatrix, matrixColumns, matrixSettings, storedAs } from './matrix.ts';
import type { MatrixOptions } from './matrix.ts';

/** The magic string, then format version 1.0. Two bytes of the header's length follow. */
const PREAMBLE = '\x93NUMPY\x01\x00';
/** NumPy pads the header so that the data starts at a multiple of this. */
const ALIGNMENT = 64;
/** The cells that are laid out at a time. */
const CHUNK_CELLS = 1 << 21;

function header(rows: number, width: number, { dtype, order }: Required<MatrixOptions>): Uint8Array {
  const size = DTYPES[storedAs(dtype)].array!.BYTES_PER_ELEMENT;
  const littleEndian = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;
  // The first letters of float, int and uint are NumPy's codes for them.
  const descr = `${size === 1 ? '|' : littleEndian ? '<' : '>'}${dtype[0]}${size}`;
  const fields = `{'descr': '${descr}', 'fortran_order': ${order === 'F' ? 'True' : 'False'}, 'shape': (${rows}, ${width}), }`;
  const before = PREAMBLE.length + 2;
  const length = Math.ceil((before + fields.length + 1) / ALIGNMENT) * ALIGNMENT - before;
  const text = `${PREAMBLE}${String.fromCharCode(length & 255, length >> 8)}${fields.padEnd(length - 1)}\n`;
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Every part is checked before the first byte is given out. */
function* npyChunks(frames: readonly FrameData[], options: MatrixOptions): Generator<Uint8Array> {
  const settings = matrixSettings('The npy format', options);
  const parts = frames.map((frame) => matrixColumns(frame, options.dtype));
  const width = parts[0]?.length ?? 0;
  yield header(
    frames.reduce((rows, frame) => rows + frame.labels.length, 0),
    width,
    settings,
  );
  if (width === 0) return;
  const runs: Column[][] = settings.order === 'C' ? parts : parts[0].flatMap((_, i) => parts.map((part) => [part[i]]));
  for (const columns of runs) {
    const { length } = columns[0];
    const step = Math.ceil(CHUNK_CELLS / columns.length);
    for (let start = 0; start < length; start += step) {
      const end = Math.min(start + step, length);
      yield new Uint8Array(
        fillMatrix(
          columns.map((column) => sliceColumn(column, start, end)),
          end - start,
          settings,
          kernelsOf(frames[0]),
        ).buffer,
      );
    }
  }
}

/**
 * The bytes of a NumPy `.npy` file that holds the frame's matrix. The format has no place for column names.
 * @example toNpy(df, { dtype: 'float32' })
 */
export function toNpy(frame: FrameData, options: MatrixOptions = {}): Uint8Array {
  const settings = matrixSettings('toNpy', options);
  const rows = frame.labels.length;
  const head = header(rows, frame.columns.length, settings);
  const bytes = new Uint8Array(
    fillMatrix(matrixColumns(frame, options.dtype), rows, settings, kernelsOf(frame), head.length).buffer,
  );
  bytes.set(head);
  return bytes;
}

export const npyFormat: FileFormat = {
  extensions: ['.npy'],
  async *write(parts, options) {
    // The header states the number of rows, so all the parts must have arrived.
    const frames: FrameData[] = [];
    for await (const part of parts) frames.push(part);
    yield* npyChunks(frames, options);
  },
};
