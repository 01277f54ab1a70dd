import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Card, Legend } from '../components/card.tsx';
import { Bars } from '../components/chart.tsx';
import type { Bar, Piece } from '../components/chart.tsx';
import { Segments } from '../components/segments.tsx';
import { counted, formatBytes, formatDuration, formatRounded } from '../format.ts';
import type { Summary } from '../worker/summary.ts';

const STEPS = ['Raw', 'Flattened', 'Optimized'] as const;
type Step = (typeof STEPS)[number];
const STORAGE_COLOURS = { dense: 'var(--dense)', dictionary: 'var(--dictionary)', sparse: 'var(--sparse)' };
const MOST_BARS = 10;

interface Sized {
  readonly name: string;
  readonly bytes: number;
}

const colourOf = (step: Step): string => `var(--${step.toLowerCase()})`;
const totalOf = (items: readonly Sized[]): number => items.reduce((total, { bytes }) => total + bytes, 0);

/** The largest first. */
function columnsAt(step: Step, { rawColumns, columns }: Summary): Sized[] {
  const sized =
    step === 'Raw'
      ? rawColumns.map(({ name, bytes }) => ({ name: name || 'JSON text', bytes }))
      : columns.map(({ name, bytes, before }) => ({ name, bytes: step === 'Flattened' ? before.bytes : bytes }));
  return sized.sort((a, b) => b.bytes - a.bytes);
}

/** A piece for each item, but one for all those too thin to see. */
function piecesOf(items: readonly Sized[], scale: number, colour: string, noun: string): Piece[] {
  const thin = items.filter(({ bytes }) => bytes < scale / 150);
  const wide = items.filter(({ bytes }) => bytes >= scale / 150);
  const rest = thin.length > 1 ? [{ name: counted(thin.length, `smaller ${noun}`), bytes: totalOf(thin) }] : thin;
  return [...wide, ...rest].map(({ name, bytes }, i) => ({
    faint: thin.length > 1 && i === wide.length,
    size: bytes,
    colour,
    title: `${name}: ${formatBytes(bytes)}`,
  }));
}

function verdict({ bytesRaw, bytesAfter }: Summary): string {
  if (bytesAfter === 0 || bytesAfter >= bytesRaw) return 'no smaller than raw';
  return `${formatRounded(bytesRaw / bytesAfter)}× smaller than raw`;
}

export function MemoryByStep({ summary }: { summary: Summary }): VNode {
  const { bytesRaw, bytesFlattened, bytesAfter, rawColumns, columns, unpacked, milliseconds } = summary;
  const bytes = { Raw: bytesRaw, Flattened: bytesFlattened, Optimized: bytesAfter };
  const notes = {
    Raw: `${counted(rawColumns.length, 'column')}, as read`,
    Flattened: counted(columns.length, 'column') + (unpacked.length > 0 ? ', with JSON unpacked' : ''),
    Optimized: verdict(summary),
  };
  const scale = Math.max(...Object.values(bytes));
  const bars = STEPS.map((name) => ({
    name,
    figure: formatBytes(bytes[name]),
    pieces: piecesOf(columnsAt(name, summary), scale, colourOf(name), 'column'),
  }));
  return (
    <Card title="Memory at each step" tools={<span class="note">Prepared in {formatDuration(milliseconds)}</span>}>
      <ol class="figures">
        {STEPS.map((step) => (
          <li key={step}>
            <span>
              <i style={{ background: colourOf(step) }} />
              {step}
            </span>
            <strong>{formatBytes(bytes[step])}</strong>
            <span class="note">{notes[step]}</span>
          </li>
        ))}
      </ol>
      <Bars label="Memory at each step" bars={bars} step={34} />
    </Card>
  );
}

export function MemoryByColumn({ summary }: { summary: Summary }): VNode {
  const [step, setStep] = useState<Step>('Flattened');
  const all = columnsAt(step, summary);
  const bars = all.slice(0, MOST_BARS).map(({ name, bytes }): Bar => {
    const after = step === 'Flattened' ? summary.columns.find((column) => column.name === name)!.bytes : undefined;
    if (after === undefined)
      return { name, figure: formatBytes(bytes), pieces: [{ size: bytes, colour: colourOf(step) }] };
    const pieces = [
      { size: after, colour: colourOf('Optimized') },
      { size: Math.max(0, bytes - after), colour: colourOf(step) },
    ];
    return { name, pieces, figure: formatBytes(bytes), aside: `→ ${formatBytes(after)}` };
  });
  const shown = all.length > MOST_BARS ? `The ${MOST_BARS} largest of ${all.length}` : 'Every column';
  return (
    <Card
      title="Memory by column"
      note={shown + (step === 'Flattened' ? ', before and after' : '')}
      tools={<Segments label="Step" options={STEPS} value={step} onChange={setStep} />}
    >
      <Bars label="Memory by column" bars={bars} />
    </Card>
  );
}

export function Blocks({ summary: { blocks, bytesAfter } }: { summary: Summary }): VNode {
  const sized = blocks.map((block) => ({ ...block, name: block.columns.join(', ') })).sort((a, b) => b.bytes - a.bytes);
  const bars = [...new Set(sized.map(({ dtype }) => dtype))]
    .map((dtype) => sized.filter((block) => block.dtype === dtype))
    .sort((a, b) => totalOf(b) - totalOf(a))
    .map((own) => ({
      name: `${own[0].dtype} × ${own.length}`,
      figure: formatBytes(totalOf(own)),
      pieces: Object.entries(STORAGE_COLOURS).flatMap(([storage, colour]) =>
        piecesOf(
          own.filter((block) => block.storage === storage),
          bytesAfter / 2,
          colour,
          'block',
        ),
      ),
    }));
  return (
    <Card
      title="Blocks"
      note={`${counted(blocks.length, 'block')}, by dtype and storage`}
      tools={<Legend colours={STORAGE_COLOURS} />}
    >
      <Bars label="Blocks by dtype" bars={bars} />
    </Card>
  );
}
