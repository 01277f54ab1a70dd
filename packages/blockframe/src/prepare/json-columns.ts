import type { FrameData } from '@blockframe/core';
import {
  castColumn,
  concatColumns,
  makeColumn,
  sequence,
  takeColumn,
  toSparse,
  withoutDictionary,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { holdsJsonObjects, JSON_SAMPLE } from '@blockframe/json-normalize';

/** A copy of the first values of a column that is text, or could turn out to be. */
export function firstValues(column: Column, flattened: boolean): Column {
  const entries = makeColumn({ ...toSparse(column), presence: null });
  const count = Math.min(entries.length, JSON_SAMPLE);
  const eligible = !column.custom && (column.dtype === 'string' || (column.dtype === 'json' && !flattened));
  // Other values stand in as zeros: all that counts is that they are not objects.
  if (!eligible) return makeColumn({ dtype: 'uint8', values: new Uint8Array(count) });
  return makeColumn({ ...withoutDictionary(takeColumn(entries, sequence(count))), dtype: 'string' });
}

/** Finds the columns that hold JSON objects by their first values, however late in the input those come. */
export class JsonFinder {
  private readonly samples = new Map<string, Column>();
  private readonly verdicts = new Map<string, boolean>();

  /** Settles each column that has enough values in the first rows. */
  readHead(head: FrameData, flattened: boolean): void {
    head.data.forEach((column, i) => {
      const sample = firstValues(column, flattened);
      if (sample.length === JSON_SAMPLE) this.verdicts.set(head.columns[i], holdsJsonObjects(sample));
    });
  }

  /** Takes the first values of a column in the next chunk. */
  add(name: string, values: Column): void {
    if (this.verdicts.has(name) || values.length === 0) return;
    const earlier = this.samples.get(name);
    const alike = !earlier || earlier.dtype === values.dtype;
    const parts = (earlier ? [earlier, values] : [values]).map((part) => (alike ? part : castColumn(part, 'string')));
    const sample = concatColumns(parts);
    this.samples.set(name, sample);
    if (sample.length >= JSON_SAMPLE) this.settle(name, sample);
  }

  /** Settles the columns that have few values in the whole input. */
  finish(): void {
    for (const [name, sample] of this.samples) this.settle(name, sample);
  }

  get settled(): string[] {
    return [...this.verdicts.keys()];
  }

  get found(): string[] {
    return this.settled.filter((name) => this.verdicts.get(name));
  }

  private settle(name: string, sample: Column): void {
    this.verdicts.set(name, holdsJsonObjects(sample));
    this.samples.delete(name);
  }
}
