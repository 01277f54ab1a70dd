import type { VNode } from 'preact';
import { useId, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { formatCount, isNumberDtype, keepEnd } from '../format.ts';
import { useSize } from '../state/use-size.ts';
import { useAnswer } from '../state/use-task.ts';
import type { Area, Cells } from '../worker/cells.ts';
import { Alert } from './status.tsx';

const ROW = 30;
const HEAD = 50;
const CHARACTER = 7.3;
const PADDING = 22;
const LONGEST_NAME = 28;
const LABEL = 72;
// Browsers limit the height of an element, so past this a pixel of scrolling moves more than a pixel.
const TALLEST = 8_000_000;
const TILE = { rows: 64, columns: 8 };

export interface Position {
  readonly row: number;
  readonly column: number;
}

interface Props {
  label: string;
  rows: number;
  columns: readonly { readonly name: string; readonly dtype: string }[];
  active: Position;
  onMove(position: Position): void;
  /** Cells are fetched again when this changes. */
  version: unknown;
  fetch(area: Area): Promise<Cells>;
}

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));
const range = (start: number, end: number): number[] => Array.from({ length: end - start }, (_, i) => start + i);

/** Where each column starts, and the last one ends. A column has room for its name and its dtype's usual values. */
function edgesOf(columns: Props['columns'], widest: number): number[] {
  const edges = [0];
  for (const { name, dtype } of columns) {
    const usual = /int(8|16|32)|bool/.test(dtype) ? 11 : /^(datetime|json|string)/.test(dtype) ? 24 : 19;
    const width = Math.ceil(clamp(name.length, usual, LONGEST_NAME) * CHARACTER) + PADDING;
    edges.push(edges.at(-1)! + Math.min(width, widest));
  }
  return edges;
}

function moved({ row, column }: Position, event: KeyboardEvent, page: number): Position | undefined {
  const far = event.ctrlKey || event.metaKey;
  const moves: Record<string, Position> = {
    ArrowUp: { row: far ? 0 : row - 1, column },
    ArrowDown: { row: far ? Infinity : row + 1, column },
    ArrowLeft: { row, column: far ? 0 : column - 1 },
    ArrowRight: { row, column: far ? Infinity : column + 1 },
    PageUp: { row: row - page, column },
    PageDown: { row: row + page, column },
    Home: { row: far ? 0 : row, column: 0 },
    End: { row: far ? Infinity : row, column: Infinity },
  };
  return event.altKey ? undefined : moves[event.key];
}

/** A table that holds only the cells in view, and fetches them from a worker. */
export function Grid({ label, rows, columns, active, onMove, version, fetch }: Props): VNode {
  const id = useId();
  const [scroller, { width, height }] = useSize();
  const [scroll, setScroll] = useState({ x: 0, y: 0 });
  const edges = useMemo(() => edgesOf(columns, Math.max(120, width - LABEL)), [columns, width]);
  const widthOf = (column: number): number => edges[column + 1] - edges[column];
  const columnAt = (x: number): number => edges.findLastIndex((edge) => edge <= x);
  const fullHeight = HEAD + rows * ROW;
  const speed = fullHeight > TALLEST ? (fullHeight - height) / (TALLEST - height) : 1;
  const y = scroll.y * speed;
  const top = clamp(Math.floor(y / ROW), 0, rows);
  const bottom = clamp(Math.ceil((y + height - HEAD) / ROW), top, rows);
  const left = clamp(columnAt(scroll.x), 0, columns.length);
  const right = clamp(columnAt(scroll.x + width - LABEL) + 1, left, columns.length);

  const area = {
    top: Math.max(0, Math.floor(top / TILE.rows) - 1) * TILE.rows,
    bottom: (Math.ceil(bottom / TILE.rows) + 1) * TILE.rows,
    left: Math.max(0, Math.floor(left / TILE.columns) - 1) * TILE.columns,
    right: (Math.ceil(right / TILE.columns) + 1) * TILE.columns,
  };
  const { value: cells, failure } = useAnswer(() => fetch(area), [version, ...Object.values(area)]);
  const textAt = (row: number, column: number): string | null | undefined =>
    cells?.texts[column - cells.area.left]?.[row - cells.area.top];

  useLayoutEffect(() => {
    const box = scroller.current!;
    const [x, rowTop] = [edges[active.column], active.row * ROW];
    if (width === 0) return;
    box.scrollLeft = clamp(box.scrollLeft, x + widthOf(active.column) + LABEL - width, x);
    box.scrollTop = clamp(box.scrollTop, Math.ceil((rowTop + ROW + HEAD - height) / speed), Math.floor(rowTop / speed));
  }, [active, width]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = moved(active, event, Math.max(1, bottom - top - 1));
    if (!next) return;
    event.preventDefault();
    onMove({ row: clamp(next.row, 0, rows - 1), column: clamp(next.column, 0, columns.length - 1) });
  };
  const cellProps = (column: number): object => ({
    'aria-colindex': column + 2,
    'data-number': isNumberDtype(columns[column].dtype) || undefined,
    'data-current': column === active.column || undefined,
    style: { left: `${LABEL + edges[column] - scroll.x}px`, width: `${widthOf(column)}px` },
  });
  const activeText = textAt(active.row, active.column);
  const inView = active.row >= top && active.row < bottom && active.column >= left && active.column < right;

  return (
    <div class="grid">
      <div
        class="scroller"
        ref={scroller}
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-readonly
        aria-rowcount={rows + 1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={inView ? `${id}-${active.row}-${active.column}` : undefined}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget: box }) => setScroll({ x: box.scrollLeft, y: box.scrollTop })}
      >
        <div style={{ width: `${LABEL + edges.at(-1)!}px`, height: `${Math.min(fullHeight, TALLEST)}px` }}>
          <div class="window" style={{ width: `${width}px`, height: `${Math.min(height, fullHeight)}px` }}>
            <div role="row" aria-rowindex={1} class="head" style={{ height: `${HEAD}px` }}>
              <div role="columnheader" aria-label="Row label" class="label" style={{ width: `${LABEL}px` }} />
              {range(left, right).map((column) => (
                <div
                  key={column}
                  role="columnheader"
                  title={columns[column].name}
                  onClick={() => onMove({ row: clamp(active.row, Math.ceil(y / ROW), bottom - 1), column })}
                  {...cellProps(column)}
                >
                  <b>{keepEnd(columns[column].name, Math.floor((widthOf(column) - PADDING) / CHARACTER))}</b>
                  <small>{columns[column].dtype}</small>
                </div>
              ))}
            </div>
            {range(top, bottom).map((row) => (
              <div
                key={row}
                role="row"
                aria-rowindex={row + 2}
                style={{ top: `${HEAD + row * ROW - y}px`, height: `${ROW}px` }}
              >
                <div role="rowheader" class="label" style={{ width: `${LABEL}px` }}>
                  {cells?.labels[row - cells.area.top]}
                </div>
                {range(left, right).map((column) => (
                  <div
                    key={column}
                    id={`${id}-${row}-${column}`}
                    role="gridcell"
                    aria-selected={row === active.row && column === active.column}
                    class={textAt(row, column) === null ? 'gap' : undefined}
                    onClick={() => onMove({ row, column })}
                    {...cellProps(column)}
                  >
                    {textAt(row, column)}
                  </div>
                ))}
              </div>
            ))}
          </div>
        </div>
      </div>
      <Alert failure={failure} />
      <footer>
        <span>{rows === 0 ? 'No rows' : `Row ${formatCount(active.row)}`}</span>
        {activeText === null ? <i>gap</i> : <code>{activeText}</code>}
      </footer>
    </div>
  );
}
