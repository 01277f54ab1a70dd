import type { AnyEngine, FrameData, Notice } from '@blockframe/core';
import type { Labels, ValueDtype } from '@blockframe/core/kit';
import type { SetAside } from '../options.ts';

export interface BlockRead<Summary> {
  readonly frame: FrameData;
  readonly summary: Summary;
  /** The line of the file on which a row of the frame starts. */
  lineOf?(row: number): number | undefined;
}

/** Reads one block, on any thread. With no `onBadRow`, a malformed row is an error. */
export type BlockReader<Reading = never, Block = never, Summary = unknown> = (
  engine: AnyEngine,
  reading: Reading,
  block: Block,
  onBadRow: ((bad: SetAside) => void) | undefined,
) => BlockRead<Summary>;

/** What all the blocks of an input add up to. */
export interface Settlement {
  /** The columns, in order, and the dtype of each where the input has to settle it. */
  readonly columns: readonly { readonly name: string; readonly dtype?: ValueDtype }[];
  /** Whether some block was read in a way that cannot stand. The input now reads them all the right way. */
  readonly stale: boolean;
  readonly notices: readonly Notice[];
  /** For an input that has no columns until it is flattened: the size of its documents. */
  readonly textBytes?: number;
}

/** An input that can be gone through in blocks, more than once. */
export interface Input<Reading = unknown, Block = unknown, Summary = unknown> {
  /** The name of its `BlockReader`. */
  readonly kind: 'csv' | 'json' | 'frame';
  readonly file?: string;
  /** Only where the input has labels of its own. */
  readonly labels?: Labels;
  /** Whether its reader has already flattened nested values, so that only text can hold more JSON. */
  readonly flattened?: boolean;
  /** Present if each block has a buffer of its own. One that is done with goes here, which spares the collector. */
  readonly spare?: ArrayBuffer[];
  /** Each block, with the share of the input that it completes. There is at least one. */
  blocks(): AsyncIterable<{ block: Block; fraction: number }>;
  /** What the reader needs for every block, as plain data. `text` names columns that must be read as text. */
  reading(text: readonly string[]): Reading;
  /** The first rows of the first block, leaving out malformed ones. */
  head(block: Block): FrameData;
  settle(summaries: readonly Summary[]): Settlement;
}

export const HEAD_ROWS = 256;

/** Whether a block's values, read as `own`, are those that reading them as `settled` would give. */
export const readsAlike = (own: string, settled: string): boolean =>
  own === settled || (own === 'int64' && settled === 'float64');
