import type { FrameData } from '@blockframe/core';
import { BlockframeError, columnNamed, listOf, quote } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';

export type OneOrMore<T> = T | readonly T[];

/** An argument that names one or more columns, as a list. `what` is the argument, for the error. */
export function nameList(what: string, names: unknown): readonly string[] {
  const list = listOf(names);
  if (list.length > 0 && list.every((name) => typeof name === 'string')) return list;
  const given = list.length === 0 ? 'an empty list' : quote(list.find((name) => typeof name !== 'string'));
  throw new BlockframeError('BAD_INPUT', `${what} takes a column's name or a list of names, not ${given}.`);
}

export const columnsNamed = (frame: FrameData, names: readonly string[]): Column[] =>
  names.map((name) => columnNamed(frame, name));

export function otherNames(frame: FrameData, taken: readonly string[]): string[] {
  const known = new Set(taken);
  return frame.columns.filter((name) => !known.has(name));
}
