import type { NoticeHandler } from '@blockframe/core';
import { BlockframeError, checkChoice, checkInteger, isRecord, listOf, quote } from '@blockframe/core/kit';

const LIST_MODES = ['keep', 'spread', 'length', 'sum', 'min', 'max', 'mean'] as const;

/** What becomes of a list: one `json` value, a column for each position, or a number. */
export type ListMode = (typeof LIST_MODES)[number];
type ListModes = ListMode | readonly ListMode[];

/** How nested values become columns. */
export interface FlattenOptions {
  /** What joins the keys of a path in a column's name. Default `'.'`. */
  sep?: string;
  /** How many levels of nested objects are opened; deeper ones stay whole, as `json`. */
  maxLevel?: number;
  /** What becomes of every list, or of the lists in the named columns. Default `'keep'`. */
  lists?: ListModes | Readonly<Record<string, ListModes>>;
  /** More columns than this are an error. Default 10,000. */
  maxColumns?: number;
}

/** A document that `errors: 'coerce'` set aside. */
export interface BadRow {
  /** Counted from 0, bad rows included. */
  row: number;
  /** In a file, the line on which it starts. */
  line?: number;
  column?: string;
  text: string;
  cause: string;
}

/** What happens to a document that is not a valid JSON object. */
export interface BadRowOptions {
  /** `'coerce'` sets it aside and counts it in a notice. Default `'raise'`. */
  errors?: 'raise' | 'coerce';
  onBadRow?: (bad: BadRow) => void;
  onNotice?: NoticeHandler;
}

export const FLATTEN_OPTIONS: readonly string[] = ['sep', 'maxLevel', 'lists', 'maxColumns'];
export const BAD_ROW_OPTIONS: readonly string[] = ['errors', 'onBadRow', 'onNotice'];
export const MAX_COLUMNS = 10_000;

export interface FlattenSettings {
  readonly prefix: string;
  readonly sep: string;
  readonly maxLevel: number;
  readonly maxColumns: number;
  readonly everyList: readonly ListMode[] | null;
  readonly namedLists: ReadonlyMap<string, readonly ListMode[] | null> | null;
}

export function checkText(option: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw new BlockframeError('BAD_OPTION', `${option} must be text, not ${quote(value)}.`);
}

/** Null stands for lists that are only kept. */
function checkModes(modes: unknown): readonly ListMode[] | null {
  const checked = [...new Set(listOf(modes))].map((mode) => checkChoice('lists', mode, LIST_MODES));
  return checked.every((mode) => mode === 'keep') ? null : checked;
}

const checkLimit = (option: string, value: number): number =>
  value === Infinity ? value : checkInteger(option, value, 0);

export function flattenSettings(options: FlattenOptions, prefix: string): FlattenSettings {
  const { sep = '.', maxLevel, maxColumns = MAX_COLUMNS, lists } = options;
  const named = isRecord(lists) && Object.entries(lists);
  return {
    prefix: checkText('The prefix', prefix),
    sep: checkText('sep', sep),
    maxLevel: checkLimit('maxLevel', maxLevel ?? Infinity),
    maxColumns: checkLimit('maxColumns', maxColumns),
    everyList: named || lists === undefined ? null : checkModes(lists),
    namedLists: named ? new Map(named.map(([name, modes]) => [name, checkModes(modes)])) : null,
  };
}
