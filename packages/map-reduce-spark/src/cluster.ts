import type { EngineCore } from '@blockframe/core';
import type { IpcCodec } from '@blockframe/io-arrow';
import type { Progress } from '@blockframe/map-reduce';
import { pairsOf, sqlPlan } from './connect/messages.ts';
import type { Session } from './connect/session.ts';
import { packValue } from './rows.ts';
import type { Row } from './rows.ts';
import { scriptCommand, transform } from './sql.ts';
import type { Step } from './steps.ts';

interface ClusterParts {
  readonly session: Session;
  readonly engine: EngineCore;
  readonly ipc: IpcCodec;
  readonly node: string;
  /** The uploaded job. */
  readonly bundle: string;
  readonly onProgress?: (progress: Progress) => void;
}

/** A session that has the job, and runs queries with it. */
export class Cluster {
  readonly session: Session;
  readonly engine: EngineCore;
  readonly ipc: IpcCodec;
  private readonly parts: ClusterParts;
  private views = 0;

  constructor(parts: ClusterParts) {
    this.parts = parts;
    this.session = parts.session;
    this.engine = parts.engine;
    this.ipc = parts.ipc;
  }

  /** A query's records. `stages` names its Spark stages in order, for progress. */
  async *select<Fields>(query: string, stages: readonly Progress['stage'][] = []): AsyncGenerator<Fields> {
    for await (const { arrowBatch, executionProgress } of this.session.execute(sqlPlan(query))) {
      const infos = [...(executionProgress?.stages ?? [])].sort((a, b) => (a.stageId ?? 0) - (b.stageId ?? 0));
      const busy = infos.findIndex(({ numTasks = 0, numCompletedTasks = 0 }) => numCompletedTasks < numTasks);
      const current = busy < 0 ? infos.length - 1 : busy;
      if (stages[current]) {
        const { numTasks: total = 0, numCompletedTasks: done = 0 } = infos[current];
        this.parts.onProgress?.({ stage: stages[current], done: Math.min(done, total), total });
      }
      if (arrowBatch?.data) yield* this.ipc.decode(this.engine, arrowBatch.data).toRecords() as Fields[];
    }
  }

  async selectAll<Fields>(query: string): Promise<Fields[]> {
    const records: Fields[] = [];
    for await (const record of this.select<Fields>(query)) records.push(record);
    return records;
  }

  /** The rows of a query that `script` made. */
  async *rows(query: string, stages: readonly Progress['stage'][]): AsyncGenerator<Row> {
    for await (const row of this.select<Record<keyof Row, number> & { payload: string }>(query, stages)) {
      yield { ...row, payload: Buffer.from(row.payload, 'base64') };
    }
  }

  /** The query that runs a step on the rows of `input`. */
  async script(step: Step, input: string): Promise<string> {
    const { node, bundle } = this.parts;
    return transform(scriptCommand(node, bundle, await this.session.upload([packValue(step)], '.step')), input);
  }

  /** The name of a new view of SQL expressions over files. Paths travel beside the SQL, and never in it. */
  async view(format: 'binaryFile' | 'text', paths: readonly string[], columns: readonly string[]): Promise<string> {
    const name = `files_${++this.views}`;
    const options = pairsOf({ recursiveFileLookup: true, lineSep: '\n' });
    const expressions = columns.map((expression) => ({ expressionString: { expression } }));
    const input = { project: { input: { read: { dataSource: { format, options, paths } } }, expressions } };
    await this.session.run({ command: { createDataframeView: { input, name } } });
    return name;
  }
}
