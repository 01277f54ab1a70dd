import type { Column, DtypeKind, ValueDtype } from '@blockframe/core/kit';
import type { Kernels } from './kernels.ts';
import type { Sample } from './sample.ts';
import type { Settings } from './settings.ts';
import type { Sweep } from './sweep.ts';

/** What one reduction means, for a column and for many groups or rows at once. */
export interface Reduction {
  readonly name: string;
  readonly options: readonly string[];
  /** The kinds of dtype that it takes. */
  readonly kinds: readonly DtypeKind[];
  /** The primitive that does most of its work, if an accelerator can stand in for it. */
  readonly primitive?: keyof Kernels;
  /** Its result is a position, which callers turn into a label if this is `label`. */
  readonly locates?: 'label' | 'position';
  /** The dtype of a result that is a number. */
  dtype(kind: DtypeKind): ValueDtype;
  reduce(sample: Sample, settings: Settings): unknown;
  /** One result a group. `across` says that the parts are the columns of a frame. */
  sweep(sweep: Sweep, settings: Settings, across: boolean): Column;
}
