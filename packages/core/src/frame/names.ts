import type { Column } from '../column/column.ts';
import { makeSeries } from '../engine/make.ts';
import { BlockframeError, quote } from '../errors.ts';
import type { FrameData, Series, Unchecked } from '../types.ts';

/** Up to this many names, a scan beats a map. */
const FEW = 16;

const positionMaps = /* @__PURE__ */ new WeakMap<readonly string[], Map<string, number>>();

/** The position of a column, or -1. */
export function positionOf({ columns }: FrameData, name: string): number {
  if (columns.length <= FEW) return columns.indexOf(name);
  let positions = positionMaps.get(columns);
  if (!positions) positionMaps.set(columns, (positions = new Map(columns.map((column, i) => [column, i]))));
  return positions.get(name) ?? -1;
}

/** The column with this name, or an error that suggests what was meant. */
export function columnNamed(frame: FrameData, name: string): Column {
  const position = positionOf(frame, name);
  if (position >= 0) return frame.data[position];
  const wanted = String(name).trim().toLowerCase();
  const alike = frame.columns.filter((column) => column.toLowerCase().includes(wanted));
  const offered = alike.length > 0 ? alike : frame.columns;
  const listed = offered.slice(0, 10).map(quote).join(', ') + (offered.length > 10 ? ', …' : '.');
  const hint =
    offered.length === 0 ? 'The frame has none.' : `${alike.length > 0 ? 'Similar names' : 'The columns'}: ${listed}`;
  throw new BlockframeError('UNKNOWN_COLUMN', `There is no column ${quote(name)}. ${hint}`, { column: name });
}

/**
 * One column as a Series, with the frame's labels.
 * @example col(df, 'level')
 */
export function col<S, P, K extends keyof S & string>(frame: FrameData<S, P>, name: K): Series<S[K], P>;
export function col<P>(frame: FrameData<unknown, P>, name: string): Series<Unchecked, P>;
export function col(frame: FrameData, name: string): Series {
  return makeSeries(frame, columnNamed(frame, name), frame.labels, name);
}
