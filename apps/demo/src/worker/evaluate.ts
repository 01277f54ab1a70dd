import { parse } from 'acorn';
import { engine, isFrame, isSeries } from 'blockframe';
import type { Frame, Series } from 'blockframe';
import { keepStart } from '../format.ts';
import type { Experiment } from '../reproduce.ts';
import { show } from './cells.ts';
import { engineWithout } from './plugins.ts';
import { failureOf } from './protocol.ts';
import type { Failure, Recipe, Report } from './protocol.ts';
import { tableFor } from './table.ts';

const SOURCE_NAME = 'editor-code';
const MOST_LOGS = 100;
const LONGEST_TEXT = 20_000;

export interface Outcome {
  readonly milliseconds: number;
  readonly logs: readonly string[];
  readonly table?: { readonly rows: number; readonly columns: readonly { name: string; dtype: string }[] };
  readonly text?: string;
  /** The line counts from 1. */
  readonly failure?: Failure & { readonly line?: number };
}

let result: Frame | undefined;

/** The table that the last run returned. */
export function lastResult(): Frame {
  if (!result) throw new Error('This result is gone. Run the code again.');
  return result;
}

/** The line of the editor's code that is nearest to where the error began. */
function lineOf(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  const { loc } = error as { loc?: { line: number } };
  const frame = new RegExp(`${SOURCE_NAME}:(\\d+)`).exec(error.stack ?? '');
  return loc?.line ?? (error.cause === error ? undefined : lineOf(error.cause)) ?? (frame ? +frame[1] : undefined);
}

function compile(code: string): (df: Frame, bf: unknown, console: unknown) => Promise<unknown> {
  // The browser's own syntax errors have no line.
  parse(code, { ecmaVersion: 'latest', allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true });
  return (0, eval)(`(df, bf, console) => (async () => { 'use strict'; ${code}\n})()\n//# sourceURL=${SOURCE_NAME}`);
}

function present(value: unknown): Pick<Outcome, 'table' | 'text'> {
  if (value === undefined) return {};
  if (!isFrame(value) && !isSeries(value)) return { text: keepStart(show(value, 2), LONGEST_TEXT) };
  const frame = (result = isFrame(value) ? (value as Frame) : (value as Series).toFrame());
  const { dtypes } = frame;
  return { table: { rows: frame.length, columns: frame.columns.map((name) => ({ name, dtype: dtypes[name] })) } };
}

/** Runs the editor's code as the body of an async function of `df` and `bf`. */
export async function evaluate(
  { recipe, code, pluginsOff }: Experiment & { recipe: Recipe },
  report: Report,
): Promise<Outcome> {
  const { frame } = await tableFor(recipe, report);
  const bf = engineWithout(pluginsOff);
  const df = bf === engine ? frame : bf.concat([frame]);
  const logs: string[] = [];
  const log = (...values: unknown[]): void => {
    const line = (value: unknown): string => (isFrame(value) || isSeries(value) ? String(value) : show(value));
    if (logs.length < MOST_LOGS) logs.push(keepStart(values.map(line).join(' '), 2000));
    else logs[MOST_LOGS] = `Only the first ${MOST_LOGS} are shown.`;
  };
  result = undefined;
  // An error from deep in the library must still reach the editor's line.
  Error.stackTraceLimit = 100;
  report({ label: 'Running' });
  const started = performance.now();
  try {
    const value = await compile(code)(df, bf, { ...console, log, info: log, warn: log, error: log });
    return { milliseconds: performance.now() - started, logs, ...present(value) };
  } catch (error) {
    return { milliseconds: performance.now() - started, logs, failure: { ...failureOf(error), line: lineOf(error) } };
  }
}
