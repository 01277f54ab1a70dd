import { mergeJsonSummaries } from '@blockframe/json-normalize';
import type { JsonSchema } from '@blockframe/json-normalize';
import { mergeExtents } from '@blockframe/memory-optimizer';
import type { ColumnProfile, Extent, Optimizer } from '@blockframe/memory-optimizer';
import type { ChunkResult } from './chunk.ts';
import type { SetAside } from './options.ts';

/** Waiting profiles are merged when their keys have this many words more than twice the merged one's. */
const WAITING_WORDS = 1 << 16;
const MOST_WAITING = 16;

const wordsOf = (profile: ColumnProfile): number => profile.distinct?.keys.length ?? 0;

interface ColumnTally {
  profiles: ColumnProfile[];
  words: number;
  /** The dtypes in which chunks that have values were read. */
  readonly dtypes: Set<string>;
}

/** What the chunks so far add up to, in memory that does not grow with their rows. */
export class Tally {
  rows = 0;
  setAside = 0;
  /** The JSON cells among those. */
  badCells = 0;
  firstBadCell: SetAside | undefined;
  readonly summaries: unknown[] = [];
  readonly raw = new Map<string, Extent>();
  readonly jsonSchemas = new Map<string, JsonSchema>();
  private readonly columns = new Map<string, ColumnTally>();
  private readonly optimizer: Optimizer;
  private readonly maxColumns: number | undefined;

  constructor(optimizer: Optimizer, maxColumns?: number) {
    this.optimizer = optimizer;
    this.maxColumns = maxColumns;
  }

  add({ chunk, summary, raw, jsonSummaries, profiles }: ChunkResult): void {
    const badCells = chunk.setAside.filter((bad) => bad.column !== undefined);
    this.firstBadCell ??= badCells[0] && { ...badCells[0], row: this.rows + badCells[0].row! };
    this.badCells += badCells.length;
    this.setAside += chunk.setAside.length;
    this.rows += chunk.rows;
    this.summaries.push(summary);
    for (const [name, extent] of raw) {
      const earlier = this.raw.get(name);
      this.raw.set(name, earlier ? mergeExtents([earlier, extent]) : extent);
    }
    for (const [name, fields] of jsonSummaries) {
      const earlier = this.jsonSchemas.get(name) ?? { fields: [] };
      this.jsonSchemas.set(name, mergeJsonSummaries([earlier, fields], { maxColumns: this.maxColumns }));
    }
    for (const [name, profile] of profiles) this.addProfile(name, profile);
  }

  dtypesOf(name: string): string[] {
    return [...(this.columns.get(name)?.dtypes ?? [])];
  }

  /** The profile of the chunks that had this column. */
  profileOf(name: string): ColumnProfile | undefined {
    const column = this.columns.get(name);
    if (column) this.fold(column);
    return column?.profiles[0];
  }

  private addProfile(name: string, profile: ColumnProfile): void {
    if (!this.columns.has(name)) this.columns.set(name, { profiles: [], words: 0, dtypes: new Set() });
    const column = this.columns.get(name)!;
    if (profile.source.present > 0) column.dtypes.add(profile.source.dtype);
    column.profiles.push(profile);
    column.words += wordsOf(profile);
    const due = column.words > 2 * wordsOf(column.profiles[0]) + WAITING_WORDS;
    if (due || column.profiles.length > MOST_WAITING) this.fold(column);
  }

  private fold(column: ColumnTally): void {
    column.profiles = [this.optimizer.merge(column.profiles)];
    column.words = wordsOf(column.profiles[0]);
  }
}
