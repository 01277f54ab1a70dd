import type { FrameData } from '@blockframe/core';
import { BlockframeError, escapeControls } from '@blockframe/core/kit';
import {
  checkMapped,
  EMPTY_SCHEMA,
  mergeSchemas,
  packFrame,
  resultParts,
  schemaOf,
  unpackFrame,
} from '@blockframe/map-reduce';
import type { JobOutline, Progress, Schema } from '@blockframe/map-reduce';
import { diskStore, scratchFolder } from '@blockframe/map-reduce/node';
import type { Cluster } from './cluster.ts';
import { SAVE_MODE_ERROR_IF_EXISTS, sqlPlan } from './connect/messages.ts';
import { typedRows } from './export-rows.ts';
import { checkAllReported } from './input/file-changed.ts';
import { clusterPath, listGlob } from './input/list-files.ts';
import { SCHEMA, unpackValue } from './rows.ts';
import type { Row } from './rows.ts';
import { literalPath } from './sql.ts';

export interface JobQuery {
  readonly outline: JobOutline;
  readonly pieceCount: number;
  /** Gives the result's blocks, and their schemas. */
  readonly query: string;
}

type Placed<T> = Omit<Row, 'payload'> & { readonly value: T };

const inOrder = <T>(rows: Placed<T>[]): Placed<T>[] =>
  rows.sort((a, b) => a.part - b.part || a.piece - b.piece || a.seq - b.seq);

const stagesOf = ({ reducer }: JobOutline): Progress['stage'][] => (reducer ? ['map', 'reduce'] : ['map']);

function mergeAll({ outline, pieceCount }: JobQuery, schemas: Placed<Schema>[]): Schema {
  const schema = inOrder(schemas).reduce((merged, { value }) => mergeSchemas(merged, value), EMPTY_SCHEMA);
  if (outline.reducer) return schema;
  checkAllReported(schemas.length, pieceCount);
  checkMapped(outline, schema);
  return schema;
}

/** Fetches the result's blocks to disk. Once Spark has finished, it merges them into key order. */
export async function* fetchResult(
  cluster: Cluster,
  job: JobQuery,
  tempDir: string | undefined,
): AsyncGenerator<FrameData> {
  const { engine, ipc } = cluster;
  const { outline, query } = job;
  const scratch = scratchFolder(tempDir);
  try {
    const store = diskStore(scratch.path);
    const schemas: Placed<Schema>[] = [];
    const blocks: Placed<string>[] = [];
    for await (const { payload, ...place } of cluster.rows(query, stagesOf(outline))) {
      if (place.seq === SCHEMA) schemas.push({ ...place, value: unpackValue(payload) });
      else blocks.push({ ...place, value: store.write(packFrame(ipc.decode(engine, payload))) });
    }
    const runs = new Map(blocks.map(({ part }): [number, string[]] => [part, []]));
    for (const { part, value } of inOrder(blocks)) runs.get(part)!.push(value);
    function* read(names: readonly string[]): Generator<FrameData> {
      for (const name of names) yield unpackFrame(engine, store.read(name));
    }
    yield* resultParts(engine, outline, mergeAll(job, schemas), [...runs.values()].map(read));
  } finally {
    scratch.remove();
  }
}

/** Refuses a folder that exists now, and not after the job has run. */
export async function checkClusterOut(cluster: Cluster, path: string): Promise<void> {
  if (!(await listGlob(cluster, literalPath(clusterPath(path))))) return;
  const message = `${path} exists, and the cluster writes only to a new folder. Remove it, or choose another.`;
  throw new BlockframeError('FILE_EXISTS', escapeControls(message), { file: path });
}

/** Has the cluster write the result as Parquet. The blocks wait on its disks until their dtypes are known. */
export async function writeResult(cluster: Cluster, job: JobQuery, path: string): Promise<FrameData> {
  const { session, engine } = cluster;
  const { outline, query } = job;
  session.runAtClose(sqlPlan('UNCACHE TABLE IF EXISTS result'));
  await session.run(sqlPlan(`CACHE LAZY TABLE result OPTIONS ('storageLevel' 'DISK_ONLY') AS ${query}`));
  const schemas: Placed<Schema>[] = [];
  for await (const row of cluster.rows(`SELECT * FROM result WHERE seq = ${SCHEMA}`, stagesOf(outline))) {
    schemas.push({ ...row, value: unpackValue(row.payload) });
  }
  const merged = mergeAll(job, schemas);
  // It checks the job's options against the schema, and has the declared columns of a result without rows.
  const [empty] = resultParts(engine, outline, merged, []);
  const schema = empty ? schemaOf(empty) : { ...merged, labels: outline.ignoreIndex ? null : merged.labels };
  if (schema.columns.length === 0 && !schema.labels) {
    const message =
      'The result has no columns, and Parquet needs one. Declare them with reducerDtypes or mapperDtypes.';
    throw new BlockframeError('BAD_RESULT', message);
  }
  const blocks = `SELECT 0 AS source, unbase64(payload) AS payload FROM result WHERE seq <> ${SCHEMA}`;
  const { root: input } = sqlPlan(typedRows(await cluster.script({ kind: 'export', schema }, blocks), schema));
  const writeOperation = { input, source: 'parquet', path: clusterPath(path), mode: SAVE_MODE_ERROR_IF_EXISTS };
  await session.run({ command: { writeOperation } });
  return engine.frame({ path: [path], rows: [merged.rows] });
}
