import { createEngine } from '@blockframe/core';
import type { Frame } from '@blockframe/core';
import { nanops } from '@blockframe/nanops';
import { buildFrame } from '@blockframe/testing';
import type { ColumnCase } from '@blockframe/testing';
import { relational } from '../src/index.ts';

export const bf = createEngine(nanops(), relational());
export type Table = Frame<Record<string, any>, (typeof bf)['$plugins']>; // eslint-disable-line @typescript-eslint/no-explicit-any

export const tableOf = (cases: Record<string, ColumnCase>) => buildFrame(bf, cases) as Table;

export function codeOf(call: () => unknown) {
  try {
    call();
  } catch (error) {
    return (error as { code?: string }).code ?? error;
  }
}
