import type { Unchecked } from '@blockframe/core';
import { BlockframeError, checkChoice, checkInteger, checkOptions, listOf, quote } from '@blockframe/core/kit';
import type { AnyJob, Dtypes, Stage } from './job.ts';
import { checkStage, isClass, needsOf } from './running-options.ts';
import type { Needs } from './running-options.ts';

export type StageName = 'mapper' | 'combiner' | 'reducer';

/** One stage's settings, as plain data. */
export interface StageOutline {
  readonly name: StageName;
  /** The job has no such stage, and rows pass through as they are. */
  readonly leftOut: boolean;
  /** Infinity for no limit. */
  readonly batchRows: number;
  readonly dtypes: Dtypes;
  readonly index: string | null;
}

export interface Grouping {
  /** Null for all the columns. */
  readonly groupCols: readonly string[] | null;
  readonly orderCols: readonly string[];
  /** One for each of `orderCols`. */
  readonly ascending: readonly boolean[];
}

/** A job without its code: what a coordinator needs to know, in a form that can travel. */
export interface JobOutline extends Grouping {
  readonly mapper: StageOutline;
  readonly combiner: StageOutline | null;
  /** Null when the job has no shuffle, and the mapped rows are its result. */
  readonly reducer: StageOutline | null;
  readonly ignoreIndex: boolean;
  readonly needs: { readonly map: Needs; readonly reduce: Needs };
}

/** A checked job, with every default filled in. */
export interface JobPlan extends JobOutline {
  readonly code: Readonly<Record<StageName, Stage<Unchecked>>>;
}

export const JOB_OPTIONS = [
  'groupCols',
  'orderCols',
  'ascending',
  'combiner',
  'batchRows',
  'mapperBatchRows',
  'reducerBatchRows',
  'mapperDtypes',
  'reducerDtypes',
  'mapperIndex',
  'reducerIndex',
  'ignoreIndex',
];

const JOB_FIELDS = ['mapper', 'reducer', ...JOB_OPTIONS, 'params', 'engine'];

const DEFAULT_BATCH_ROWS = 1024;
/** For a stage that was left out, whose batches no one sees. */
const PASS_THROUGH_ROWS = 1 << 16;

const passThrough: Stage<Unchecked> = (batch: Unchecked) => batch;

function refuse(message: string): never {
  throw new BlockframeError('BAD_OPTION', message);
}

function rowLimit(option: string, rows: number | null | undefined, otherwise: number): number {
  return rows === undefined ? otherwise : rows === null ? Infinity : checkInteger(option, rows, 1);
}

function namesOf(option: string, names: string | readonly string[]): readonly string[] {
  const list = listOf(names);
  const odd = list.findIndex((name) => typeof name !== 'string');
  return odd < 0 ? list : refuse(`${option} takes column names, not ${quote(list[odd])}.`);
}

function shapeOf(job: AnyJob, stage: 'mapper' | 'reducer'): Pick<StageOutline, 'dtypes' | 'index'> {
  const dtypes = job[`${stage}Dtypes`] ?? {};
  if (typeof dtypes !== 'object' || Array.isArray(dtypes)) {
    refuse(`${stage}Dtypes takes { column: dtype }, not ${quote(dtypes)}.`);
  }
  const index = namesOf(`${stage}Index`, job[`${stage}Index`] ?? []);
  if (index.length > 1) refuse(`${stage}Index names ${index.length} columns, but the labels are one column.`);
  return { dtypes, index: index[0] ?? null };
}

function groupingOf(job: AnyJob): Grouping {
  const groupCols = job.groupCols == null ? null : namesOf('groupCols', job.groupCols);
  if (groupCols?.length === 0) refuse('groupCols is empty. Name a column, or leave it out to group by all of them.');
  const orderCols = namesOf('orderCols', job.orderCols ?? []);
  const { ascending = true } = job;
  if (!Array.isArray(ascending)) checkChoice('ascending', ascending, [true, false]);
  const directions: readonly unknown[] = Array.isArray(ascending) ? ascending : orderCols.map(() => ascending);
  if (directions.length !== orderCols.length) {
    refuse(`ascending has ${directions.length} entries for ${orderCols.length} orderCols. Give one, or one a column.`);
  }
  return { groupCols, orderCols, ascending: directions.map((up) => checkChoice('ascending', up, [true, false])) };
}

/**
 * Checks a job and fills in its defaults.
 * @example planJob({ mapper, reducer, groupCols: 'word' }).reducer.batchRows
 */
export function planJob(job: AnyJob): JobPlan {
  checkOptions('A job', job, JOB_FIELDS);
  const [mapper, combiner, reducer] = (['mapper', 'combiner', 'reducer'] as const).map((name) =>
    job[name] == null ? null : checkStage(name, job[name]),
  );
  if (combiner && !mapper) {
    throw new BlockframeError(
      'BAD_JOB',
      'A combiner works on the output of a mapper. Add a mapper, or drop the combiner.',
    );
  }
  const { groupCols, orderCols, ascending } = groupingOf(job);
  const batchRows = rowLimit('batchRows', job.batchRows, DEFAULT_BATCH_ROWS);
  const mapperRows = rowLimit('mapperBatchRows', job.mapperBatchRows, batchRows);
  // A function that forgot about batches would return partial totals, so it gets them only on request.
  const groupRows = (stage: Stage<Unchecked>): number =>
    rowLimit('reducerBatchRows', job.reducerBatchRows, isClass(stage) ? batchRows : Infinity);
  // Without a reducer the combiner finishes the work, so that the result does not depend on the tasks.
  const last = reducer ?? combiner;
  const shuffles = last !== null || groupCols !== null || orderCols.length > 0;
  if (!reducer && (job.reducerDtypes || job.reducerIndex)) {
    refuse('reducerDtypes and reducerIndex need a reducer. For the mapped rows, use mapperDtypes and mapperIndex.');
  }
  const mapped = shapeOf(job, 'mapper');
  const reduced = reducer ? shapeOf(job, 'reducer') : mapped;
  return {
    groupCols,
    orderCols,
    ascending,
    mapper: { name: 'mapper', leftOut: !mapper, batchRows: mapper ? mapperRows : Infinity, ...mapped },
    combiner: combiner && { name: 'combiner', leftOut: false, batchRows: groupRows(combiner), ...mapped },
    reducer: shuffles
      ? { name: 'reducer', leftOut: !last, batchRows: last ? groupRows(last) : PASS_THROUGH_ROWS, ...reduced }
      : null,
    ignoreIndex: checkChoice('ignoreIndex', job.ignoreIndex ?? false, [true, false]),
    needs: { map: combiner ? needsOf(mapper, combiner) : needsOf(mapper), reduce: needsOf(last) },
    code: { mapper: mapper ?? passThrough, combiner: combiner ?? passThrough, reducer: last ?? passThrough },
  };
}
