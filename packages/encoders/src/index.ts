export { encoder, encoderFromJSON, pipeline } from './encoder.ts';
export type { Encoder, SavedEncoder } from './encoder-types.ts';
export { toMatrix } from './matrix.ts';
export type { Matrix, MatrixDtype, MatrixOptions } from './matrix.ts';
export type { EncoderFunctions, EncoderKinds, MatrixMethods } from './methods.ts';
export { toNpy } from './npy.ts';
export { encoders } from './plugin.ts';
export type { EncodersTypes } from './plugin.ts';
export type { CommonOptions, CrossFitOptions } from './step.ts';

// For plugins that add kinds.
export type { EncoderKind, FittedColumn, Outputs, Setting, Training } from './kind.ts';
export { choiceSetting, numberSetting } from './settings.ts';
