import type { NoticeHandler } from '@blockframe/core';
import { BlockframeError, checkChoice, checkOptions, quote } from '@blockframe/core/kit';

/** What steers the passes. It is plain data, so a plan carries it and a thread can be sent it. */
export interface OptimizerSettings {
  /** `false` keeps ISO 8601 text as text. */
  dates?: boolean;
  /** Text becomes `category` when distinct values / present values is at most this. By default, when it saves bytes. */
  categoryRatio?: number;
  /** The relative error that a narrower float may bring. By default none. */
  tolerance?: number;
  /** A whole number that fills the gaps of integer columns: one for all, or one for each named column. */
  sentinel?: number | Readonly<Record<string, number>>;
  /** Turns spellings such as `Yes` and `NONE` into booleans and gaps, in every text column or in those named. */
  clean?: boolean | readonly string[];
  /** Columns that get exactly this dtype. Their storage is still chosen. */
  dtypes?: Readonly<Record<string, string>>;
  /** The names of passes to leave out. */
  skip?: readonly string[];
}

export interface PlanOptions extends OptimizerSettings {
  onNotice?: NoticeHandler;
}

export const SETTING_NAMES = ['dates', 'categoryRatio', 'tolerance', 'sentinel', 'clean', 'dtypes', 'skip'] as const;

/** A column's entry in a record. A column may be called `constructor`. */
export function entryFor<T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

const isRecord = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);
const isFraction = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1;

/**
 * Refuses settings that are misspelt or out of range.
 * @example checkSettings('optimize', { tolerance: 1e-6 })
 */
export function checkSettings(call: string, settings: OptimizerSettings): void {
  checkOptions(call, settings, SETTING_NAMES);
  const demand = (option: keyof OptimizerSettings, holds: boolean, expected: string): void => {
    if (holds || settings[option] === undefined) return;
    throw new BlockframeError('BAD_OPTION', `${option} must be ${expected}, not ${quote(settings[option])}.`);
  };
  const { dates = true, sentinel, clean } = settings;
  checkChoice('dates', dates, [true, false]);
  demand('categoryRatio', isFraction(settings.categoryRatio), 'a number from 0 to 1');
  demand('tolerance', isFraction(settings.tolerance), 'a relative error from 0 to 1');
  const sentinels = isRecord(sentinel) ? Object.values(sentinel!) : [sentinel];
  demand('sentinel', sentinels.every(Number.isSafeInteger), 'a whole number, or a record of them by column');
  demand('clean', typeof clean === 'boolean' || Array.isArray(clean), 'true, false or a list of columns');
  demand('dtypes', isRecord(settings.dtypes), 'a record of dtypes by column');
  demand('skip', Array.isArray(settings.skip), 'a list of pass names');
}

/**
 * The columns that the settings name, which must all exist.
 * @example columnsNamedBy({ clean: ['answer'] }) // ['answer']
 */
export function columnsNamedBy({ sentinel, clean, dtypes }: OptimizerSettings): string[] {
  const filled = typeof sentinel === 'object' ? Object.keys(sentinel) : [];
  return [...filled, ...(typeof clean === 'object' ? clean : []), ...Object.keys(dtypes ?? {})];
}
