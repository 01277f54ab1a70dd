import type { ColumnInput, Frame, FrameData, JsonValue, OpenSchema } from '@blockframe/core';

/** What `toJSON` gives and `encoderFromJSON` takes. */
export interface SavedEncoder {
  readonly format: 'blockframe.encoder';
  readonly version: number;
  readonly steps: readonly SavedStep[];
}

export interface SavedStep {
  readonly kind: string;
  readonly options: Readonly<Record<string, unknown>>;
  readonly inputs: readonly string[];
  readonly dropped: readonly string[];
  readonly columns: readonly { readonly name: string; readonly state: JsonValue }[];
}

/** An encoder, or a pipeline of them. Fitting again replaces what it has learned, unless that fit fails. */
export interface Encoder {
  /** The columns that it was fitted on, in order. */
  readonly inputs: string[];
  /** Learns from a frame and, for a supervised kind, a target. @example encoder('target').fit(train, y) */
  fit(frame: FrameData, y?: ColumnInput): this;
  /** Encodes a frame with the training columns, in any order. @example fitted.transform(test) */
  transform<P>(frame: FrameData<unknown, P>): Frame<OpenSchema, P>;
  /** Fits, and encodes the training rows so that none sees its own target. @example enc.fitTransform(train, y) */
  fitTransform<P>(frame: FrameData<unknown, P>, y?: ColumnInput): Frame<OpenSchema, P>;
  /** All that it has learned. @example writeFileSync('encoder.json', JSON.stringify(fitted)) */
  toJSON(): SavedEncoder;
}
