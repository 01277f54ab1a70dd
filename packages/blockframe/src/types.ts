import type * as core from '@blockframe/core';
import type { ApplyTypes } from '@blockframe/apply';
import type { EncodersTypes } from '@blockframe/encoders';
import type { IoTypes } from '@blockframe/io';
import type { IoArrowTypes } from '@blockframe/io-arrow';
import type { JsonNormalizeTypes } from '@blockframe/json-normalize';
import type { MapReduceTypes } from '@blockframe/map-reduce';
import type { MemoryOptimizerTypes } from '@blockframe/memory-optimizer';
import type { NanopsTypes } from '@blockframe/nanops';
import type { BottleneckTypes } from '@blockframe/reducers-bottleneck';
import type { RelationalTypes } from '@blockframe/relational';

type EveryPlugin = NanopsTypes &
  BottleneckTypes &
  ApplyTypes &
  JsonNormalizeTypes &
  MemoryOptimizerTypes &
  RelationalTypes &
  EncodersTypes &
  MapReduceTypes &
  IoTypes &
  IoArrowTypes;

/** The bundle's plugin set. As an interface, it goes by this one name in editors and error messages. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Plugins extends EveryPlugin {}

/** The engine with every plugin. */
export type Engine = core.Engine<Plugins>;

/**
 * A Series with every method of the bundle: {@link SeriesCore}, {@link NanopsSeries}, {@link WindowSeries},
 * {@link ApplySeries}, {@link MemorySeries}, {@link RelationalSeries}.
 */
export type Series<T = core.Unchecked> = core.Series<T, Plugins>;

/**
 * A DataFrame with every method of the bundle: {@link FrameCore}, {@link NanopsFrame}, {@link WindowFrame},
 * {@link ApplyFrame}, {@link JsonNormalizeFrameMethods}, {@link MemoryFrame}, {@link RelationalFrame},
 * {@link MatrixMethods}, {@link MapReduceFrame}, {@link IoFrameMethods}, {@link IoArrowFrame}.
 */
export type Frame<S = core.OpenSchema> = core.Frame<S, Plugins>;

/**
 * Grouped rows with every method of the bundle: {@link GroupByMethods}, {@link MapReduceGroupBy}.
 */
export type GroupBy<S = core.OpenSchema> = core.GroupBy<S, Plugins>;
