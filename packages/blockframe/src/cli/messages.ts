import type { Notice } from '@blockframe/core';
import { BlockframeError, escapeControls } from '@blockframe/core/kit';
import picocolors from 'picocolors';

const coloursFor = (stream: NodeJS.WriteStream): ReturnType<typeof picocolors.createColors> =>
  picocolors.createColors(Boolean(stream.isTTY) && stream.hasColors());

export const colours = coloursFor(process.stdout);
const alerts = coloursFor(process.stderr);

/** Lines of text with nothing in them that could drive a terminal. */
export const printable = (text: string): string => text.split('\n').map(escapeControls).join('\n');

/** A mistyped command can put Spark's address where a message quotes it. */
export const withoutToken = (text: string): string => text.replace(/(;token=)[^;\s'"]+/gi, '$1***');

/** JSON with the characters that it allows raw, and that a terminal would obey, spelt as escapes. */
export function printableJson(value: unknown, indent?: number): string {
  return printable(
    JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? String(item) : item), indent),
  );
}

/** Options whose names are also plain words are recognised only where a message gives them a value or offers them. */
const WORDS =
  'sep|decimal|thousands|header|names|encoding|format|comment|prefix|dtype|clean|sentinel|threads|lists|orient';
const NAMES =
  'skiprows|nrows|usecols|quotechar|dayfirst|naValues|parseDates|recordPath|maxLevel|maxColumns|maxRowBytes|maxDecompressedBytes|onBadRow|escapeFormulas|memoryLimit|tempDir';
const OFFERED = `(?<=\\b(?:[Cc]heck|skiprows and|[Pp]ass(?: another)?|give|name it in|option) )(?:${WORDS})\\b|\\b(?:${WORDS})(?=: | option\\b)`;
const MENTION = new RegExp(
  `"(?:[^"\\\\]|\\\\.)*"|(\\b(?:${NAMES})\\b|${OFFERED})(: \\[\\d+\\]|: (?=null|false|\\d|"|'|\\[))?`,
  'g',
);

const flagOf = (option: string): string =>
  option === 'onBadRow' ? '--on-bad-rows' : `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** A library message with its options spelt as flags. Quoted data stays as it is. */
export function withFlags(message: string): string {
  const stray = /^\S+(?: JSON reader)? has no option "(\w+)"\. It takes/.exec(message);
  if (stray) return `${flagOf(stray[1])} does not apply to this format.`;
  // A list of keys needs quotes to reach the command as one word.
  const spelt = message
    .replaceAll("errors: 'coerce'", 'onBadRow')
    .replace(/(?<=Pass recordPath: )\[[^']*\](?= to read)/, "'$&'");
  return spelt.replace(MENTION, (whole, option?: string, value = '') => {
    return option ? flagOf(option) + value.replace(':', '') : whole;
  });
}

export function printNotice({ message, ambiguous }: Notice): void {
  console.error(
    `${ambiguous ? alerts.yellow('warning:') : alerts.cyan('note:')} ${escapeControls(withFlags(message))}`,
  );
}

/** Bad input is one line. Anything else is a fault of ours, whose stack belongs in a report. */
export function printError(error: unknown): void {
  process.exitCode = 1;
  const { message, file, stack, syscall } = error as Error & { file?: string; syscall?: string };
  if (!(error instanceof BlockframeError) && !syscall) return console.error(printable(stack ?? String(error)));
  // A file's name is left alone, whatever words are in it.
  const pieces = file ? message.split(escapeControls(file)) : [message];
  console.error(`${alerts.red('error:')} ${withoutToken(escapeControls(pieces.map(withFlags).join(file ?? '')))}`);
}
