import type * as core from '@blockframe/core';
import type { engine } from './engine.ts';

/** The bundle's plugin set. */
export type Plugins = (typeof engine)['$plugins'];

/** A Series with every method of the bundle. */
export type Series<T = core.Unchecked> = core.Series<T, Plugins>;

/** A DataFrame with every method of the bundle. */
export type Frame<S = core.OpenSchema> = core.Frame<S, Plugins>;
