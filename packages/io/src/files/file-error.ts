import { inputError } from '../decode.ts';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder. Check the path',
  ENOTDIR: 'a part of the path is not a folder. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'permission was denied',
  ENOSPC: 'the disk is full',
};

/** A failure of the file system as a BlockframeError. Any other error is returned as it is. */
export function fileError(error: unknown, action: 'read' | 'written', file: string): unknown {
  const { code, syscall, message } = Object(error) as NodeJS.ErrnoException;
  if (!code || !syscall) return error;
  const problem = `The file cannot be ${action}: ${CAUSES[code] ?? message}.`;
  return inputError(code === 'ENOENT' ? 'FILE_NOT_FOUND' : 'FILE_ERROR', problem, { file, cause: error });
}
