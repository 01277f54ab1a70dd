import type { MemoryInfo } from 'blockframe';
import type { Table } from './table.ts';

type ColumnPlan = Table['plan']['columns'][number];

export type ColumnSummary = MemoryInfo['columns'][number] & Pick<ColumnPlan, 'before' | 'steps' | 'suggestions'>;

/** What the page is told of a table. The values stay in the worker. */
export interface Summary extends Omit<Table, 'frame' | 'plan' | 'columns'> {
  readonly columns: readonly ColumnSummary[];
  readonly blocks: MemoryInfo['blocks'];
}

export function summaryOf({ frame, plan, ...report }: Table): Summary {
  const { columns, blocks } = frame.info();
  return {
    ...report,
    blocks,
    columns: plan.columns.map(({ before, steps, suggestions }, i) => ({ ...columns[i], before, steps, suggestions })),
  };
}
