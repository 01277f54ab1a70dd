import type { Frame } from 'blockframe';
import { floats, integers, words } from '../data.ts';
import { workload } from '../workload.ts';
import type { Workload } from '../workload.ts';

const WORDS_A_LINE = 6;

function lines(rows: number): { text: string[] } {
  const all = words(WORDS_A_LINE * rows, 20_000);
  return {
    text: Array.from({ length: rows }, (_, i) => all.slice(WORDS_A_LINE * i, WORDS_A_LINE * (i + 1)).join(' ')),
  };
}

function splitWords(batch: Frame<{ text: string }>): object[] {
  const records: object[] = [];
  for (const line of batch.col('text').toArray()) for (const word of line!.split(' ')) records.push({ word, count: 1 });
  return records;
}

class Total {
  private count = 0;

  call(batch: Frame, { end }: { end: boolean }): object[] | undefined {
    this.count += batch.col('count').sum();
    return end ? [{ word: batch.col('word').get(0), count: this.count }] : undefined;
  }
}

const PANDAS_BATCHES = `
def batches(df):
    return (df.iloc[start:start + 1024] for start in range(0, len(df), 1024))
`;

// The same batches and groups. In MaxFrame every stage returns a frame; collecting records is faster.
const PANDAS_WORD_COUNT = `${PANDAS_BATCHES}
df = pd.DataFrame({'text': text})
def split_words(batch):
    return pd.DataFrame({'word': [word for line in batch['text'] for word in line.split(' ')], 'count': 1})
def total(group):
    return {'word': group['word'].iloc[0], 'count': group['count'].sum()}
def totals():
    mapped = pd.concat([split_words(batch) for batch in batches(df)], ignore_index=True)
    return [total(group) for _, group in mapped.groupby('word')]
`;

const keyed = (rows: number): { k: Int32Array; v: Float64Array } => ({ k: integers(rows, 1000), v: floats(rows) });
const PANDAS_KEYED = `${PANDAS_BATCHES}\ndf = pd.DataFrame({'k': k, 'v': v})`;

const wordCount = (name: string, pandas: string, goal: number): Workload =>
  workload({
    name,
    covers: ['frame.mapReduce'],
    rows: [100, 5e5],
    inputs: lines,
    ours(inputs, { frame }) {
      const df = frame(inputs);
      return () => df.mapReduce(splitWords, Total, { groupCols: 'word' });
    },
    python: { pandas: [PANDAS_WORD_COUNT, pandas] },
    goals: { pandas: goal },
  });

export const workloads: Workload[] = [
  wordCount('word count', 'pd.concat([pd.DataFrame([row]) for row in totals()], ignore_index=True)', 3),
  wordCount('word count, pandas with records', 'pd.DataFrame(totals())', 2),
  workload({
    name: 'applyChunk',
    covers: ['frame.applyChunk'],
    rows: [100, 1e6],
    inputs: keyed,
    ours(inputs, { frame }) {
      const df = frame(inputs);
      return () => df.applyChunk((batch) => batch.assign({ twice: batch.col('v').mul(2) }));
    },
    python: { pandas: [PANDAS_KEYED, 'pd.concat([batch.assign(twice=batch.v * 2) for batch in batches(df)])'] },
  }),
  workload({
    name: 'groupby applyChunk',
    covers: ['groupBy.applyChunk'],
    rows: [100, 1e6],
    inputs: keyed,
    ours(inputs, { frame }) {
      const df = frame(inputs);
      return () => df.groupby('k').applyChunk((group) => group.head(2));
    },
    python: { pandas: [PANDAS_KEYED, "pd.concat([group.head(2) for _, group in df.groupby('k')])"] },
  }),
];
