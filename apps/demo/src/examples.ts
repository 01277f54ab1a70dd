import { escapeControls } from '@blockframe/core/kit';
import type { ColumnSummary } from './worker/summary.ts';

export interface Example {
  readonly name: string;
  readonly code: string;
}

const text = (name: string): string => escapeControls(JSON.stringify(name));

/** Code to start from, written for the columns that this table has. */
export function examplesFor(columns: readonly ColumnSummary[]): Example[] {
  const fullest = columns.toSorted((a, b) => b.present - a.present || a.name.length - b.name.length);
  const numbers = fullest.filter(({ dtype }) => /^u?int|^float/.test(dtype));
  const number = numbers[0] && text(numbers[0].name);
  const label = fullest.find(({ dtype }) => dtype === 'category') ?? fullest.find(({ dtype }) => dtype !== 'object');
  if (!label) return [{ name: 'Apply', code: 'return df.apply((column) => column.count());\n' }];
  const key = text(label.name);
  const values = number ? `df.col(${number})` : `df.col(${key}).apply((value) => String(value ?? "").length)`;
  return [
    {
      name: 'Apply',
      code: `// Any function runs over the values, closures included.
const values = ${values};
const mean = values.mean();

const side = values.apply(
  (x) => (x > mean ? "above the mean" : "not above"),
  { naAction: "ignore" },
);

return bf.frame({ value: values, side });
`,
    },
    {
      name: 'Rolling window',
      code: `// Each row with the 49 before it.
const values = ${values};
const recent = values.rolling(50, { minPeriods: 1 });

return bf.frame({
  value: values,
  mean: recent.mean(),
  max: recent.max(),
});
`,
    },
    {
      name: 'Map-reduce',
      code: `// The mapper gets batches of rows.
const mapper = (batch) => bf.frame({
  key: batch.col(${key}),${number ? `\n  value: batch.col(${number}),` : ''}
});

// The reducer gets all the rows of one key.
const reducer = (group) => [{
  key: group.col("key").get(0),
  rows: group.length,${number ? '\n  mean: group.col("value").mean(),' : ''}
}];

return df.mapReduce(mapper, reducer, { groupCols: "key" });
`,
    },
  ];
}
