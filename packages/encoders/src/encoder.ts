import type { AnyEngine, ColumnInput, Frame, FrameData, OpenSchema } from '@blockframe/core';
import { BlockframeError, isRecord, quote } from '@blockframe/core/kit';
import type { Encoder, SavedEncoder } from './encoder-types.ts';
import { expectSaved } from './saved.ts';
import { fitStep, loadStep, makeStep, saveStep, transformStep } from './step.ts';
import type { FittedStep, Step } from './step.ts';

const FORMAT = 'blockframe.encoder';
/** Raise it with any change to what is saved, or to what a saved step computes. */
const VERSION = 1;

const isFitted = (step: Step): step is FittedStep => 'columns' in step;

/** One or more steps. A step never changes, so pipelines can share steps and still be fitted apart. */
class Chain implements Encoder {
  steps: readonly Step[];

  constructor(steps: readonly Step[]) {
    this.steps = steps;
  }

  get inputs(): string[] {
    return [...this.fittedSteps()[0].inputs];
  }

  fit(frame: FrameData, y?: ColumnInput): this {
    this.fitSteps(frame, y, this.steps.length - 1);
    return this;
  }

  fitTransform<P>(frame: FrameData<unknown, P>, y?: ColumnInput): Frame<OpenSchema, P> {
    return this.fitSteps(frame, y, this.steps.length) as Frame<OpenSchema, P>;
  }

  transform<P>(frame: FrameData<unknown, P>): Frame<OpenSchema, P> {
    return this.fittedSteps().reduce<FrameData>((input, step) => transformStep(step, input), frame) as Frame<
      OpenSchema,
      P
    >;
  }

  toJSON(): SavedEncoder {
    return { format: FORMAT, version: VERSION, steps: this.fittedSteps().map(saveStep) };
  }

  /** Each step is fitted on the cross-fitted output of the one before. Only the first `encoding` steps give one. */
  private fitSteps(frame: FrameData, y: unknown, encoding: number): FrameData {
    let input = frame;
    this.steps = this.steps.map((unfitted, i) => {
      const { step, output = input } = fitStep(unfitted, input, y, i < encoding);
      input = output;
      return step;
    });
    return input;
  }

  private fittedSteps(): readonly FittedStep[] {
    if (this.steps.every(isFitted)) return this.steps;
    throw new BlockframeError('NOT_FITTED', 'The encoder has not been fitted. Call fit or fitTransform first.');
  }
}

/**
 * An encoder of a registered kind, not yet fitted.
 * @example encoder(engine, 'oneHot', { cols: ['city'] }).fitTransform(df)
 */
export const encoder = (engine: AnyEngine, kind: string, options?: object): Encoder =>
  new Chain([makeStep(engine, kind, options)]);

/**
 * Encoders that run one after another. Fitting the pipeline leaves the encoders that it was made from as they are.
 * @example pipeline(engine, [encoder(engine, 'imputer'), encoder(engine, 'standardScaler')])
 */
export function pipeline(_engine: AnyEngine, ...encoders: readonly (Encoder | readonly Encoder[])[]): Encoder {
  const steps = encoders.flat().flatMap((part) => {
    const own = (part as Partial<Chain> | null)?.steps;
    if (own && typeof part.fit === 'function') return own;
    throw new BlockframeError('BAD_INPUT', `A pipeline is made of encoders, not of ${quote(part)}.`);
  });
  if (steps.length === 0) throw new BlockframeError('BAD_INPUT', 'A pipeline needs at least one encoder.');
  return new Chain(steps);
}

function parseSaved(text: string): unknown {
  try {
    return JSON.parse(text.trimStart());
  } catch (cause) {
    throw new BlockframeError('BAD_ENCODER', 'The saved encoder is not valid JSON. Was the file cut short?', { cause });
  }
}

/**
 * The fitted encoder or pipeline that `toJSON` saved, from that value or from its JSON text.
 * @example encoderFromJSON(engine, readFileSync('encoder.json', 'utf8')).transform(df)
 */
export function encoderFromJSON(engine: AnyEngine, saved: string | SavedEncoder): Encoder {
  const json = typeof saved === 'string' ? parseSaved(saved) : saved;
  if (!isRecord(json) || json.format !== FORMAT) {
    throw new BlockframeError(
      'BAD_ENCODER',
      "This is not a saved encoder. Pass what an encoder's toJSON gave, or its JSON text.",
    );
  }
  if (json.version !== VERSION) {
    const message = `The encoder was saved in format version ${quote(json.version)}, and this release reads version ${VERSION}. Load it with the release that saved it, or fit it again.`;
    throw new BlockframeError('UNSUPPORTED_VERSION', message);
  }
  expectSaved(Array.isArray(json.steps) && json.steps.length > 0, 'it has no steps');
  return new Chain(json.steps.map((step) => loadStep(engine, step)));
}
