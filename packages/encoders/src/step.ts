import { col } from '@blockframe/core';
import type { AnyEngine, FrameData, Options } from '@blockframe/core';
import { BlockframeError, listOf, lookUp, quote } from '@blockframe/core/kit';
import { assemble, checkColumns, checkFrame, invariantOutputs, toFrame } from './assemble.ts';
import { crossFit, dealFolds, readTarget } from './cross-fit.ts';
import type { EncoderKind, FittedColumn, Outputs, Settings, Training } from './kind.ts';
import { expectSaved, isNames, savedRecord } from './saved.ts';
import { flagSetting, integerSetting, readOptions } from './settings.ts';
import type { SavedStep } from './encoder-types.ts';

/** The options of every kind. */
export interface CommonOptions {
  /** The columns to encode; by default, all that suit the kind. */
  cols: string | readonly string[] | null;
  /** Drops the outputs that were the same for all training rows. */
  dropInvariant: boolean;
}

/** The options of every supervised kind. */
export interface CrossFitOptions {
  /** The number of folds in `fitTransform`; 5 by default. */
  cv: number;
  /** The seed of the folds and of any noise; 0 by default. */
  randomState: number;
}

/** One encoder as it was asked for. */
export interface Step {
  readonly name: string;
  readonly kind: EncoderKind;
  readonly options: Options & CommonOptions & Partial<CrossFitOptions>;
}

export interface FittedStep extends Step {
  readonly inputs: readonly string[];
  readonly columns: ReadonlyMap<string, FittedColumn>;
  readonly dropped: readonly string[];
}

function sharedSettings(supervised?: boolean): Settings<CommonOptions> {
  return {
    cols: {
      initial: null,
      expected: 'a name or a list of distinct names',
      accepts: (cols) => cols === null || isNames(listOf(cols)),
    },
    dropInvariant: flagSetting(false),
    ...(supervised && { cv: integerSetting(5, 2, 20), randomState: integerSetting(0, 0, 2 ** 32 - 1) }),
  };
}

export function makeStep(engine: AnyEngine, name: string, options?: object): Step {
  const kind = lookUp(engine.registry, 'encoders', name) as EncoderKind;
  const settings = { ...sharedSettings(kind.supervised), ...kind.settings } as Settings<Step['options']>;
  return { name, kind, options: readOptions<Step['options']>(`the ${name} encoder`, settings, options) };
}

function chosenColumns({ name, kind, options }: Step, frame: FrameData): readonly string[] {
  const { cols } = options;
  const chosen =
    cols === null ? frame.columns.filter((column) => kind.selects(col(frame, column), options)) : listOf(cols);
  for (const [option, { byColumn }] of Object.entries(kind.settings)) {
    const column = byColumn ? Object.keys(options[option] as object).find((key) => !chosen.includes(key)) : undefined;
    if (column === undefined) continue;
    const message = `The ${option} of the ${name} encoder names ${quote(column)}, which is not among the columns that it encodes.`;
    throw new BlockframeError('UNKNOWN_COLUMN', message, { column });
  }
  return chosen;
}

function encodeAll({ kind, inputs, columns }: FittedStep, frame: FrameData): ReturnType<typeof assemble> {
  const encoded = new Map([...columns].map(([name, fitted]) => [name, fitted.transform(col(frame, name))]));
  return assemble(frame, inputs, encoded, kind.pooled ?? false);
}

export function transformStep(step: FittedStep, frame: FrameData): FrameData {
  checkFrame(frame);
  checkColumns(frame, step.inputs);
  return toFrame(frame, encodeAll(step, frame), step.dropped);
}

function fitAndEncode(
  { kind, options }: Step,
  frame: FrameData,
  name: string,
  training?: Training,
): { fitted: FittedColumn; outputs: Outputs } {
  const series = col(frame, name);
  if (kind.fitTransform) return kind.fitTransform(series, options, training);
  const fitted = kind.fit(series, options, training?.target);
  return { fitted, outputs: training ? crossFit(kind, series, options, training) : fitted.transform(series) };
}

/** Fits a step and, if asked to, encodes the training rows as well. */
export function fitStep(
  step: Step,
  frame: FrameData,
  y: unknown,
  encodes: boolean,
): { step: FittedStep; output?: FrameData } {
  checkFrame(frame);
  if (frame.labels.length === 0)
    throw new BlockframeError('BAD_INPUT', `The ${step.name} encoder cannot be fitted on a frame with no rows.`);
  const { kind, options } = step;
  const target = kind.supervised ? readTarget(frame, y, step.name) : undefined;
  const training = encodes && target ? dealFolds(target, options.cv!, options.randomState!) : undefined;
  const columns = new Map<string, FittedColumn>();
  const encoded = new Map<string, Outputs>();
  for (const name of chosenColumns(step, frame)) {
    const both = encodes ? fitAndEncode(step, frame, name, training) : undefined;
    columns.set(name, both?.fitted ?? kind.fit(col(frame, name), options, target));
    if (both) encoded.set(name, both.outputs);
  }
  const whole = { ...step, inputs: frame.columns, columns, dropped: [] };
  const dropped = options.dropInvariant ? invariantOutputs(encodeAll(whole, frame)) : [];
  const output = encodes
    ? toFrame(frame, assemble(frame, frame.columns, encoded, kind.pooled ?? false), dropped)
    : undefined;
  return { step: { ...whole, dropped }, output };
}

export function saveStep({ name, options, inputs, dropped, columns }: FittedStep): SavedStep {
  const states = [...columns].map(([column, fitted]) => ({ name: column, state: fitted.toJSON() }));
  return { kind: name, options: structuredClone(options), inputs: [...inputs], dropped: [...dropped], columns: states };
}

export function loadStep(engine: AnyEngine, saved: unknown): FittedStep {
  const { kind, options, inputs, dropped, columns } = savedRecord(saved, 'a step');
  const step = makeStep(engine, kind as string, savedRecord(options, 'options'));
  expectSaved(isNames(inputs) && isNames(dropped) && Array.isArray(columns), 'a step lacks its columns');
  const known = new Set(inputs);
  const fitted = columns.map((column): [string, FittedColumn] => {
    const { name, state } = savedRecord(column, 'a column');
    expectSaved(known.delete(name as string), `column ${quote(name)} is repeated, or is not among the inputs`);
    return [name as string, step.kind.load(state, step.options)];
  });
  return { ...step, inputs: [...inputs], dropped: [...dropped], columns: new Map(fitted) };
}
