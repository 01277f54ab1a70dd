import { escapeControls } from '@blockframe/core/kit';
import type { PrepareOptions } from 'blockframe';

export type InputKind = 'delimited' | 'json' | 'binary';

/** One thing to set, as the library takes it and as the command does. */
export interface Choice {
  readonly label: string;
  readonly value: unknown;
  readonly words: readonly string[];
}

export interface Field {
  /** The option's name, as messages give it. */
  readonly option: string;
  readonly label: string;
  readonly group?: 'read' | 'json' | 'optimize';
  readonly only?: InputKind;
  /** What happens when it is not set. */
  readonly usual: string;
  /** A field has choices, or parses text. */
  readonly choices?: readonly Choice[];
  readonly parse?: (text: string) => Choice;
}

export interface Settings {
  /** By option: the label of its choice, or its text. */
  readonly fields: Readonly<Record<string, string>>;
  readonly dtypes: ReadonlyMap<string, string>;
}

export const USUAL_SETTINGS: Settings = { fields: {}, dtypes: new Map() };

const labelled = (flag: string, values: Record<string, unknown>): Choice[] =>
  Object.entries(values).map(([label, value]) => ({
    label,
    value,
    words: [flag, value === '\t' ? 'tab' : `${value}`],
  }));
const named = (flag: string, names: string): Choice[] =>
  labelled(flag, Object.fromEntries(names.split(' ').map((name) => [name, name])));

export const FIELDS: readonly Field[] = [
  {
    option: 'format',
    label: 'Format',
    usual: 'By extension',
    choices: named('--format', 'csv tsv json ndjson parquet arrow'),
  },
  {
    option: 'encoding',
    label: 'Encoding',
    group: 'read',
    only: 'delimited',
    usual: 'utf-8',
    choices: named('--encoding', 'windows-1250 windows-1251 windows-1252 utf-16le utf-16be shift_jis gb18030 euc-kr'),
  },
  {
    option: 'sep',
    label: 'Separator',
    group: 'read',
    only: 'delimited',
    usual: 'Recognise',
    choices: labelled('--sep', { Comma: ',', Semicolon: ';', Tab: '\t', Bar: '|' }),
  },
  {
    option: 'decimal',
    label: 'Decimal mark',
    group: 'read',
    only: 'delimited',
    usual: 'Recognise',
    choices: labelled('--decimal', { Point: '.', Comma: ',' }),
  },
  {
    option: 'thousands',
    label: 'Digit groups',
    group: 'read',
    only: 'delimited',
    usual: 'None',
    choices: labelled('--thousands', { Comma: ',', Point: '.', Space: ' ' }),
  },
  {
    option: 'header',
    label: 'Names',
    group: 'read',
    only: 'delimited',
    usual: 'Recognise',
    choices: labelled('--header', { 'First row': 0, None: null }),
  },
  {
    option: 'skiprows',
    label: 'Lines to skip',
    group: 'read',
    only: 'delimited',
    usual: '0',
    parse: (label) => ({ label, value: Number(label), words: ['--skiprows', `${Number(label)}`] }),
  },
  {
    option: 'recordPath',
    label: 'Keys to the records',
    group: 'read',
    only: 'json',
    usual: 'such as data,items',
    parse: (label) => ({ label, value: label.split(','), words: ['--record-path', listWord(label.split(','))] }),
  },
  {
    option: 'onBadRow',
    label: 'Bad rows',
    usual: 'Stop',
    choices: [{ label: 'Set aside', value: true, words: ['--on-bad-rows', 'bad-rows.ndjson'] }],
  },
  {
    option: 'columns',
    label: 'JSON columns',
    group: 'json',
    usual: 'Unpack',
    choices: [{ label: 'Keep as text', value: [], words: ['--no-unpack'] }],
  },
  {
    option: 'dates',
    label: 'ISO dates',
    group: 'optimize',
    usual: 'Convert',
    choices: [{ label: 'Keep as text', value: false, words: ['--no-dates'] }],
  },
  {
    option: 'clean',
    label: 'Yes, No, N/A',
    group: 'optimize',
    usual: 'Keep as text',
    choices: [{ label: 'Convert', value: true, words: ['--clean'] }],
  },
];

/** A list as the command takes it: apart by commas, or in JSON if an item needs that. */
export function listWord(items: readonly string[]): string {
  return items.every((item) => /^[\w .=-]+$/.test(item)) ? items.join(',') : escapeControls(JSON.stringify(items));
}

function kindOf(fileName: string, { fields }: Settings): InputKind {
  const format = fields.format || fileName.toLowerCase().replace(/\.gz$/, '').split('.').pop()!;
  if (['json', 'ndjson', 'jsonl'].includes(format)) return 'json';
  return ['csv', 'tsv', 'txt', 'tab'].includes(format) ? 'delimited' : 'binary';
}

/** The fields that a file of this kind has. */
export const fieldsFor = (fileName: string, settings: Settings): Field[] =>
  FIELDS.filter(({ only }) => !only || only === kindOf(fileName, settings));

/** The fields that are set, each with its choice. */
export function choicesOf(fileName: string, settings: Settings): [Field, Choice][] {
  return fieldsFor(fileName, settings).flatMap((field): [Field, Choice][] => {
    const text = settings.fields[field.option];
    const choice = text ? (field.parse?.(text) ?? field.choices?.find(({ label }) => label === text)) : undefined;
    return choice ? [[field, choice]] : [];
  });
}

/** The options of `prepare` as plain data: `onBadRow` only says whether to give it a function. */
export function optionsOf(
  fileName: string,
  settings: Settings,
): Omit<PrepareOptions, 'onBadRow'> & { onBadRow?: true } {
  const options: Record<string, unknown> = {};
  const set = (group: string | undefined, option: string, value: unknown): void =>
    void Object.assign(group ? (options[group] ??= {}) : options, { [option]: value });
  for (const [{ group, option }, { value }] of choicesOf(fileName, settings)) set(group, option, value);
  if (settings.dtypes.size > 0) set('optimize', 'dtypes', Object.fromEntries(settings.dtypes));
  return options;
}
