import * as Plot from '@observablehq/plot';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { keepEnd } from '../format.ts';
import { useSize } from '../state/use-size.ts';

const CHARACTER_WIDTH = 7;
const BAR_STEP = 26;
const ROOMY = 420;

interface ChartProps {
  label: string;
  height: number;
  /** It is drawn again when these or its width change. */
  inputs: unknown[];
  options(width: number): Plot.PlotOptions;
}

export function Chart({ label, height, inputs, options }: ChartProps): VNode {
  const [ref, { width }] = useSize();
  useEffect(() => {
    if (width > 0) ref.current!.replaceChildren(Plot.plot({ width, height, ...options(width) }));
  }, [width, ...inputs]);
  return <div class="chart" role="img" aria-label={label} style={{ height: `${height}px` }} ref={ref} />;
}

export interface Piece {
  readonly size: number;
  readonly colour: string;
  readonly title?: string;
  /** It stands for many small things. */
  readonly faint?: boolean;
}

export interface Bar {
  readonly name: string;
  /** Written at its end. */
  readonly figure: string;
  /** Follows the figure where there is room. */
  readonly aside?: string;
  /** Laid end to end. */
  readonly pieces: readonly Piece[];
}

interface BarsProps {
  label: string;
  bars: readonly Bar[];
  step?: number;
  shorten?(text: string, length: number): string;
}

/** Named horizontal bars, each with its figure. They are placed by position, since names can repeat. */
export function Bars({ label, bars, step = BAR_STEP, shorten = keepEnd }: BarsProps): VNode {
  const totals = bars.map(({ pieces }) => pieces.reduce((total, { size }) => total + size, 0));
  const longest = (texts: string[]): number => Math.max(0, ...texts.map((text) => text.length));
  const options = (width: number): Plot.PlotOptions => {
    const figures = bars.map(({ figure, aside }) => (aside && width >= ROOMY ? `${figure} ${aside}` : figure));
    const characters = Math.min(longest(bars.map(({ name }) => name)), Math.floor((0.42 * width) / CHARACTER_WIDTH));
    const marginLeft = characters * CHARACTER_WIDTH + 10;
    const pieces = bars.flatMap((bar, row) => bar.pieces.map((piece) => ({ ...piece, row })));
    const y = (_: Bar, row: number): number => row;
    return {
      margin: 0,
      marginLeft,
      marginRight: longest(figures) * CHARACTER_WIDTH + 8,
      x: { axis: null, domain: [0, Math.max(...totals) || 1] },
      y: { axis: null, domain: bars.map(y), paddingInner: 0.3, paddingOuter: 0.15 },
      color: { type: 'identity' },
      opacity: { type: 'identity' },
      marks: [
        Plot.barX(pieces, {
          x: 'size',
          y: 'row',
          fill: 'colour',
          fillOpacity: ({ faint }: Piece) => (faint ? 0.55 : 1),
          title: 'title',
          rx: 1.5,
          className: 'pieces',
        }),
        Plot.text(bars, {
          x: 0,
          y,
          text: ({ name }: Bar) => shorten(name.replace(/\s/g, ' '), characters),
          title: 'name',
          textAnchor: 'start',
          dx: -marginLeft,
          className: 'names',
        }),
        Plot.text(bars, { x: totals, y, text: figures, textAnchor: 'start', dx: 6 }),
      ],
    };
  };
  const spoken = `${label}. ${bars.map(({ name, figure }) => `${name}: ${figure}`).join('; ')}`;
  return <Chart label={spoken} height={bars.length * step} inputs={[JSON.stringify(bars)]} options={options} />;
}
