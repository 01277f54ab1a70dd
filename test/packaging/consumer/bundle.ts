import { engine, frame, mean, readCsv, series } from 'blockframe';
import type { Frame, Plugin, SeriesData, SeriesMethods } from 'blockframe';
import { toNumbers } from 'blockframe/kit';
import { prepare, readFile, runJob } from 'blockframe/node';

// The types of these are inferred, so the emitted declarations have to name them.
export const weather = frame({ city: ['Oslo', 'Bergen', 'Oslo'], rain: [1, 2, 6] });
export const rain = weather.col('rain');
export const grouped = weather.groupby('city');
export const totals = grouped.agg({ rain: 'sum' });
export const window = rain.rolling(2);
export const optimized = weather.assign({ wet: rain.gt(1) }).optimize();
export const open = readCsv('a\n1\n');
export const report = open.info();

export interface LastMethods extends SeriesMethods {
  last(this: SeriesData<number>): number;
}
const last = ({ column }: SeriesData<number>) => toNumbers(column)[column.length - 1];
const lastPlugin = (): Plugin<{ series: LastMethods }> => ({ name: 'last', series: { last } });
export const extended = engine.use(lastPlugin());
export const levels = extended.series([1, 2, 3]).cumsum();

export function mistakes(): void {
  // @ts-expect-error There is no such column.
  weather.col('snow');
  // @ts-expect-error Text has no mean.
  weather.col('city').mean();
  // @ts-expect-error The bundle's own engine is unchanged.
  series([1]).last();
}

async function main(): Promise<void> {
  const { rows } = await prepare('log.csv', { out: 'log.parquet', threads: 2, chunkBytes: 1 << 16 });
  const prepared: Frame = await readFile('log.parquet');
  const threaded = await runJob('count-words.ts', 'words.csv', { threads: 2 });
  const inline = await runJob('count-words.ts', 'words.csv', { executor: 'inline' });
  const found: number[] = [mean(rain), levels.last(), prepared.length - rows, threaded.col('count').sum()];
  console.log(found.join() === '3,6,0,3' && inline.equals(threaded) ? 'ok' : found);
}
void main();
