import type { Frame, FrameData, OpenSchema } from '@blockframe/core';
import {
  checkOptions,
  codesType,
  columnLabels,
  concatColumns,
  encodeColumn,
  gapsColumn,
  labelsColumn,
  listOf,
  makeColumn,
  makeFrame,
  plainAllocate,
  sliceColumn,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { checkRowLimit, flag } from './checks.ts';
import { columnsNamed, nameList, otherNames } from './names.ts';
import type { OneOrMore } from './names.ts';

export interface MeltOptions<Id = string, Value = string, VarName = string, ValueName = string> {
  /** The columns to repeat. */
  idVars?: OneOrMore<Id>;
  /** The columns to stack; by default, all the others. */
  valueVars?: OneOrMore<Value>;
  /** The name of the column of names; `variable` by default. */
  varName?: VarName;
  /** The name of the column of values; `value` by default. */
  valueName?: ValueName;
  /** Label the rows from 0 (the default), and not with the labels repeated. */
  ignoreIndex?: boolean;
}

const FEWEST_REPEATS = 4;

/** Joining dictionaries hashes all of their values, which pays only if those repeat. A category must keep its own. */
function stackValues(parts: readonly Column[]): Column {
  let excess = 0;
  for (const part of parts) if (part.codes) excess += FEWEST_REPEATS * part.values.length - part.codes.length;
  const decodes = excess > 0 && !parts.some((part) => part.categorical);
  return concatColumns(decodes ? parts.map(withoutDictionary) : parts);
}

/**
 * Stacks columns into two: one of their names and one of their values.
 * @example melt(df, { idVars: 'city', valueVars: ['january', 'july'], varName: 'month' })
 */
export function melt<P>(frame: FrameData<unknown, P>, options: MeltOptions = {}): Frame<OpenSchema, P> {
  checkOptions('melt', options, ['idVars', 'valueVars', 'varName', 'valueName', 'ignoreIndex']);
  const { idVars = [], valueVars, varName = 'variable', valueName = 'value' } = options;
  const ids = listOf(idVars);
  const isId = new Set(ids);
  const stacked =
    valueVars == null ? otherNames(frame, ids) : [...new Set(listOf(valueVars))].filter((name) => !isId.has(name));
  const names = [...ids, ...nameList('varName', [varName]), ...nameList('valueName', [valueName])];
  const parts = columnsNamed(frame, stacked);
  const { length } = frame.labels;
  checkRowLimit('melt', length * stacked.length, 'Name fewer valueVars, or melt a slice at a time.');
  const repeat = (column: Column): Column =>
    parts.length > 0 ? concatColumns(parts.map(() => column)) : sliceColumn(column, 0, 0);
  const codes = new (codesType(stacked.length))(length * stacked.length);
  stacked.forEach((_, code) => codes.fill(code, code * length, (code + 1) * length));
  const data = [
    ...columnsNamed(frame, ids).map(repeat),
    makeColumn({ ...encodeColumn(stacked, 'string', plainAllocate)!, codes }),
    parts.length > 0 ? stackValues(parts) : gapsColumn('float64', 0),
  ];
  if (flag('ignoreIndex', options.ignoreIndex, true)) return makeFrame<OpenSchema, P>(frame, names, data);
  return makeFrame<OpenSchema, P>(
    frame,
    names,
    data,
    columnLabels(repeat(labelsColumn(frame.labels)), frame.labels.name),
  );
}
