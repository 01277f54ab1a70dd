import { BlockframeError, escapeControls } from '@blockframe/core/kit';

export function fileChanged(file?: string): BlockframeError {
  const message = `${file ?? 'An input file'} changed while the job was reading it. Run the job again.`;
  return new BlockframeError('FILE_CHANGED', escapeControls(message), { file });
}

/** Spark silently passes over a file that has become empty, which shows as a piece that never reports. */
export function checkAllReported(reports: number, pieces: number): void {
  if (reports !== pieces) throw fileChanged();
}
