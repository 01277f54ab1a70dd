// Single packages, and a plugin that is written against them but used with the bundle.
import { createEngine } from '@blockframe/core';
import type { Plugin, Series, SeriesData, SeriesMethods } from '@blockframe/core';
import { withColumn } from '@blockframe/core/kit';
import { io } from '@blockframe/io';
import { readFile } from '@blockframe/io/node';
import { mapReducePlugin } from '@blockframe/map-reduce';
import { runJob } from '@blockframe/map-reduce/node';
import { nanops, sum } from '@blockframe/nanops';
import { engine, series } from 'blockframe';

export interface SameMethods extends SeriesMethods {
  same(this: SeriesData<number>): Series<number, this['$plugins']>;
}
const same = (input: SeriesData<number>) => withColumn(input, input.column);
const samePlugin = (): Plugin<{ series: SameMethods }> => ({ name: 'same', series: { same } });

export const bf = createEngine(nanops(), io(), mapReducePlugin());
export const levels = bf.frame({ level: [1, 2] });

export function mistakes(): void {
  // @ts-expect-error Its plugin is not in the engine.
  levels.groupby('level');
}

async function main(): Promise<void> {
  const words = await readFile(bf, 'words.csv');
  const counts = await runJob(bf, 'own-engine.ts', 'words.csv', { threads: 2 });
  const mixed = engine.use(samePlugin()).series([1, 3]).same();
  const found: number[] = [levels.col('level').sum(), counts.length + words.length, mixed.mean(), sum(series([4, 5]))];
  console.log(found.join() === '3,4,2,9' ? 'ok' : found);
}
void main();
