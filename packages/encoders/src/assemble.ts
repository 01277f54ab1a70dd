import type { Frame, FrameData, OpenSchema } from '@blockframe/core';
import {
  BlockframeError,
  columnNamed,
  entriesOf,
  factorize,
  isFrame,
  makeColumn,
  makeFrame,
  presentRows,
  quote,
  toNumbers,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import type { Outputs } from './kind.ts';

export function checkFrame(frame: FrameData): void {
  if (!isFrame(frame))
    throw new BlockframeError(
      'BAD_INPUT',
      `An encoder takes a DataFrame, not ${quote(frame)}. For a Series, call toFrame first.`,
    );
}

/** A model reads its inputs by position, so a frame must have the training columns and no others. */
export function checkColumns(frame: FrameData, inputs: readonly string[]): void {
  for (const name of inputs) columnNamed(frame, name);
  if (frame.columns.length === inputs.length) return;
  const known = new Set(inputs);
  const column = frame.columns.find((name) => !known.has(name));
  const message = `Column ${quote(column)} was not there when the encoder was fitted. Drop it, or call select(encoder.inputs).`;
  throw new BlockframeError('UNEXPECTED_COLUMN', message, { column });
}

function addUp(parts: readonly Column[]): Column {
  if (parts.length === 1) return parts[0];
  const allIndicators = parts.length < 256 && parts.every((part) => part.ones && !part.presence);
  const values = new (allIndicators ? Uint8Array : Float64Array)(parts[0].length);
  for (const part of parts) {
    if (allIndicators) for (const row of presentRows(part.ones!)) values[row]++;
    else toNumbers(part).forEach((value, row) => (values[row] += value));
  }
  return makeColumn({ dtype: allIndicators ? 'uint8' : 'float64', values });
}

function pool(encoded: Iterable<Outputs>): Outputs {
  const parts = new Map<string, Column[]>();
  for (const [name, column] of [...encoded].flat()) if (!parts.get(name)?.push(column)) parts.set(name, [column]);
  return [...parts].map(([name, columns]) => [name, addUp(columns)]);
}

/** All the columns in training order, with the encoded ones replaced. A new name that is taken gets a `#` after it. */
export function assemble(
  frame: FrameData,
  inputs: readonly string[],
  encoded: ReadonlyMap<string, Outputs>,
  pooled: boolean,
): Assembled {
  const taken = new Set(inputs.filter((name) => !encoded.has(name)));
  const columns = new Map<string, Column>();
  const made: string[] = [];
  const add = (outputs: Outputs): void => {
    for (const [wanted, column] of outputs) {
      let name = wanted;
      while (taken.has(name)) name += '#';
      taken.add(name);
      columns.set(name, column);
      made.push(name);
    }
  };
  if (pooled) add(pool(encoded.values()));
  for (const name of inputs) {
    if (!encoded.has(name)) columns.set(name, columnNamed(frame, name));
    else if (!pooled) add(encoded.get(name)!);
  }
  return { columns, made };
}

export interface Assembled {
  readonly columns: Map<string, Column>;
  /** The names of the columns that the encoder made. */
  readonly made: readonly string[];
}

const isInvariant = (column: Column): boolean =>
  column.ones ? column.ones.count === 0 : factorize(entriesOf(column)).firsts.length <= 1;

export const invariantOutputs = ({ columns, made }: Assembled): string[] =>
  made.filter((name) => isInvariant(columns.get(name)!));

export function toFrame<P>(
  frame: FrameData<unknown, P>,
  { columns }: Assembled,
  dropped: readonly string[],
): Frame<OpenSchema, P> {
  for (const name of dropped) columns.delete(name);
  return makeFrame(frame, [...columns.keys()], [...columns.values()], frame.labels);
}
