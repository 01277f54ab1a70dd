import { sampleEvents } from 'blockframe';
import { formatCount } from '../format.ts';
import type { OutputFormat } from '../reproduce.ts';
import { benchmark } from './benchmark.ts';
import { cellsOf } from './cells.ts';
import type { Area } from './cells.ts';
import { evaluate, lastResult } from './evaluate.ts';
import { describeEngine } from './plugins.ts';
import { profileOf } from './profile.ts';
import type { Recipe, Report } from './protocol.ts';
import { summaryOf } from './summary.ts';
import { tableFor } from './table.ts';

function sample(rows: number, report: Report): File {
  report({ label: `Making up ${formatCount(rows)} events` });
  return new File([...sampleEvents({ rows })], 'sample-events.csv');
}

async function save({ recipe, format }: { recipe: Recipe; format: OutputFormat }, report: Report): Promise<Blob> {
  const { frame } = await tableFor(recipe, report);
  report({ label: 'Writing' });
  return new Response(frame.writeStream({ format })).blob();
}

/** What the page can ask of a worker. */
export const CALLS = {
  sample,
  save,
  evaluate,
  benchmark,
  describeEngine,
  summary: async (recipe: Recipe, report: Report) => summaryOf(await tableFor(recipe, report)),
  cells: async ({ recipe, area }: { recipe: Recipe; area: Area }) => cellsOf((await tableFor(recipe)).frame, area),
  resultCells: (area: Area) => cellsOf(lastResult(), area),
  profile: async ({ recipe, column }: { recipe: Recipe; column: string }) =>
    profileOf((await tableFor(recipe)).frame.col(column)),
};
