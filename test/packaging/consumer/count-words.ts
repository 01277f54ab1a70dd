import { defineJob } from 'blockframe';

export default defineJob({
  mapper: (batch) =>
    batch
      .col('text')
      .toArray()
      .flatMap((line: string) => line.split(' ').map((word) => ({ word }))),
  reducer: (group) => [{ word: group.col('word').get(0), count: group.length }],
});
