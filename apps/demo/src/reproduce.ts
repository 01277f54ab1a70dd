import { escapeControls } from '@blockframe/core/kit';
import { choicesOf, listWord, optionsOf } from './settings.ts';
import type { Settings } from './settings.ts';

export type OutputFormat = 'parquet' | 'arrow' | 'csv';

/** Code that ran in the editor, and the plugins that were switched off. */
export interface Experiment {
  readonly code: string;
  readonly pluginsOff: readonly string[];
}

/** All that was done on the page. */
export interface History {
  readonly fileName: string;
  readonly settings: Settings;
  readonly format: OutputFormat;
  readonly experiment?: Experiment;
}

/** Never the input's own name. */
export const outputName = (fileName: string, format: OutputFormat): string =>
  `${fileName.replace(/(?<=.)\.\w+(\.gz)?$/i, '')}.prepared.${format}`;

/** Plain data as a JavaScript expression. */
function expression(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(expression).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return escapeControls(JSON.stringify(value));
  return `{ ${Object.entries(value).map(member).join(', ')} }`;
}

function member([name, value]: [string, unknown]): string {
  // A plain __proto__ key would set the prototype.
  const key = name === '__proto__' ? `["${name}"]` : /^[a-z_]\w*$/i.test(name) ? name : expression(name);
  return `${key}: ${expression(value)}`;
}

/** The statement that makes the editor's engine. */
function engineStatement(pluginsOff: readonly string[]): string {
  if (pluginsOff.length === 0) return 'const bf = engine;';
  return `const off = ${expression(pluginsOff)};\nconst bf = createEngine(...engine.plugins.filter(({ name }) => !off.includes(name)));`;
}

/** A Node module that prepares the file, saves it and runs the editor's code. */
export function scriptFor({ fileName, settings, format, experiment }: History): string {
  const { onBadRow, ...options } = optionsOf(fileName, settings);
  const members = Object.entries(options).map(member);
  if (onBadRow) members.push('onBadRow: (bad) => console.warn(bad)');
  const given = members.length > 0 ? `, {\n${members.map((line) => `  ${line},\n`).join('')}}` : '';
  const lines = [
    'import { prepare, writeFile } from "blockframe/node";',
    '',
    `const { frame } = await prepare(${expression(fileName)}${given});`,
    `await writeFile(${expression(outputName(fileName, format))}, frame);`,
  ];
  if (experiment) {
    const { code, pluginsOff } = experiment;
    const whole = pluginsOff.length === 0;
    lines.unshift(`import { ${whole ? '' : 'createEngine, '}engine } from "blockframe";`);
    // Indenting the code would change any text in it that spans lines.
    const body = /`|\\\n/.test(code) ? code.trimEnd() : code.trimEnd().replace(/^(?=.)/gm, '  ');
    lines.push('', `async function experiment(df, bf) {\n${body}\n}`, '', engineStatement(pluginsOff));
    lines.push(`export const result = await experiment(${whole ? 'frame' : 'bf.concat([frame])'}, bf);`);
    lines.push('console.log(result);');
  }
  return `${lines.join('\n')}\n`;
}

/** One word of a POSIX shell. Control characters are spelt out, since a terminal would obey them when pasted. */
function shellWord(word: string): string {
  if (/^[\w./,-][\w./,=-]*$/.test(word)) return word;
  if (escapeControls(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  const octal = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return `$'${word.replace(/[^\w .-]/gu, octal)}'`;
}

const pathWord = (name: string): string => (name.startsWith('-') ? `./${name}` : name);

/** The command that prepares the file and saves it. */
export function commandFor({ fileName, settings, format }: History): string {
  const lines = [
    ['blockframe', 'prepare', pathWord(fileName)],
    ...choicesOf(fileName, settings).map(([, { words }]) => words),
    ...Array.from(settings.dtypes, ([name, dtype]) => ['--dtype', listWord([`${name}=${dtype}`])]),
    ['--out', pathWord(outputName(fileName, format))],
  ];
  return lines.map((words) => words.map(shellWord).join(' ')).join(' \\\n  ');
}
