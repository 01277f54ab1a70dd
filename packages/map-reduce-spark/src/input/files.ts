import type { Notice, NoticeHandler } from '@blockframe/core';
import { BlockframeError, deliverNotices, escapeControls } from '@blockframe/core/kit';
import type { BadRowHandler } from '@blockframe/io';
import { checkCloneable } from '@blockframe/map-reduce';
import type { JobRequest } from '@blockframe/map-reduce';
import { blockFormat } from '@blockframe/map-reduce/node';
import type { Cluster } from '../cluster.ts';
import { unpackValue } from '../rows.ts';
import { literalPath } from '../sql.ts';
import type { FilePiece, InputFile, Reading, Scan, Span, SurveyStep } from '../steps.ts';
import { checkAllReported } from './file-changed.ts';
import { TASKS_PER_CORE, USUAL_SPLIT } from './input.ts';
import type { Input } from './input.ts';
import { FILE_ID, listFiles } from './list-files.ts';
import { spansOf, usualDialect } from './survey.ts';
import type { Survey } from './survey.ts';

type Entry = [source: string, piece: FilePiece];

const SMALLEST_USUAL_SPLIT = 2 ** 24;
/** Spark holds a file that it does not split in one array. */
const LARGEST_WHOLE_FILE = 2 ** 31 - 2 ** 20;
const SLICE_BYTES = 2 ** 24;

const pathsOf = (files: readonly InputFile[]): string[] => files.map(({ path }) => literalPath(path));

/** The lines of each of Spark's splits. */
async function linesOf(cluster: Cluster, files: readonly InputFile[]): Promise<string> {
  const source = `concat(${FILE_ID}, ':', _metadata.file_block_start) AS source`;
  return `SELECT * FROM ${await cluster.view('text', pathsOf(files), [source, 'binary(value) AS payload'])}`;
}

/** The bytes of each file, in slices. */
async function slicesOf(cluster: Cluster, files: readonly InputFile[]): Promise<string> {
  const view = await cluster.view('binaryFile', pathsOf(files), [`string(${FILE_ID}) AS source`, 'content', 'length']);
  return `SELECT source, substring(content, start, ${SLICE_BYTES}) AS payload FROM (
    SELECT source, content, explode(sequence(1, int(length), ${SLICE_BYTES})) AS start FROM ${view})`;
}

async function queryOf(cluster: Cluster, entries: readonly Entry[]): Promise<string> {
  const filesOf = (split: boolean): InputFile[] => [
    ...new Set(entries.flatMap(([, { file, span }]) => (Boolean(span) === split ? [file] : []))),
  ];
  const [split, whole] = [filesOf(true), filesOf(false)];
  return [
    ...(split.length > 0 ? [await linesOf(cluster, split)] : []),
    ...(whole.length > 0 ? [await slicesOf(cluster, whole)] : []),
  ].join(' UNION ALL ');
}

function canSplit({ path, format, options }: InputFile): boolean {
  const whole = options.encoding ?? options.compression ?? options.nrows ?? options.meta;
  const compressed = /\.(gz|gzip|bz2|deflate|lz4|snappy|zst|zstd)$/i.test(path);
  return ['csv', 'tsv', 'ndjson', 'json'].includes(format) && whole === undefined && !compressed;
}

/** Each file's splits in order, by their offset. */
async function survey(cluster: Cluster, files: SurveyStep['files']): Promise<Map<string, [number, Survey][]>> {
  const surveys = new Map([...files.keys()].map((id): [string, [number, Survey][]] => [id, []]));
  if (files.size === 0) return surveys;
  const lines = await linesOf(
    cluster,
    [...files.values()].map(({ file }) => file),
  );
  for await (const { payload } of cluster.rows(await cluster.script({ kind: 'survey', files }, lines), ['scan'])) {
    const [id, offset, found] = unpackValue<[string, number, Survey]>(payload);
    surveys.get(id)!.push([offset, found]);
  }
  checkAllReported([...surveys.values()].filter(({ length }) => length > 0).length, files.size);
  for (const splits of surveys.values()) splits.sort(([a], [b]) => a - b);
  return surveys;
}

/** The spans of those files that can be cut between records, by id and offset. */
async function splitFiles(cluster: Cluster, files: readonly InputFile[]): Promise<Map<string, [number, Span][]>> {
  const guesses = files.map((file) => ({ file, dialect: file.format.endsWith('sv') ? usualDialect(file) : undefined }));
  const byId = (list: typeof guesses): SurveyStep['files'] => new Map(list.map((guess) => [guess.file.id, guess]));
  const first = await survey(cluster, byId(guesses));
  const corrected = guesses.flatMap(({ file, dialect: guess }) => {
    const dialect = first.get(file.id)![0][1].layout?.dialect;
    return dialect && (dialect.sep !== guess!.sep || dialect.spaced) ? [{ file, dialect }] : [];
  });
  const found = new Map<string, [number, Span][]>();
  for (const [id, splits] of new Map([...first, ...(await survey(cluster, byId(corrected)))])) {
    const spans = spansOf(splits.map(([, split]) => split));
    if (spans)
      found.set(
        id,
        spans.map((span, i) => [splits[i][0], span]),
      );
  }
  return found;
}

function wholeFile(file: InputFile): Entry {
  if (file.size <= LARGEST_WHOLE_FILE) return [file.id, { file }];
  const message = `${file.path} is larger than 2 GB and cannot be split. Save it as several files, or as uncompressed UTF-8 CSV or NDJSON with records under 4 MB.`;
  throw new BlockframeError('LIMIT_EXCEEDED', escapeControls(message), { file: file.path });
}

/** Gives every piece its file's schema and its first row, from the scans of them all. */
export function settle(
  pieces: readonly FilePiece[],
  scans: readonly Scan[],
): { pieces: FilePiece[]; notices: Notice[] } {
  const files = new Map<InputFile, { layout: unknown; summaries: unknown[]; rows: number; schema?: unknown }>();
  const firstRows = pieces.map(({ file }, i) => {
    if (!files.has(file)) files.set(file, { layout: scans[i].layout, summaries: [], rows: 0 });
    const found = files.get(file)!;
    found.summaries.push(...scans[i].summaries);
    return (found.rows += scans[i].rows) - scans[i].rows;
  });
  const notices = scans.flatMap((scan) => scan.notices);
  for (const format of new Set(pieces.map(({ file }) => file.format))) {
    const alike = [...files].flatMap(([file, found]) => (file.format === format ? [found] : []));
    for (const [i, settled] of blockFormat(format)!.settle(alike).entries()) {
      alike[i].schema = settled.schema;
      notices.push(...settled.notices);
    }
  }
  const settled = pieces.map((piece, i) => ({
    ...piece,
    schema: files.get(piece.file)!.schema,
    firstRow: firstRows[i],
  }));
  return { pieces: settled, notices };
}

/** Parses all the text once, so that the map then reads every piece under the schema of the whole. */
async function scan(
  cluster: Cluster,
  entries: Entry[],
  reading: Reading,
  { readOptions }: JobRequest,
): Promise<Entry[]> {
  if (entries.length === 0) return [];
  const query = await cluster.script(
    { kind: 'scan', pieces: new Map(entries), ...reading },
    await queryOf(cluster, entries),
  );
  const scans: Scan[] = [];
  for await (const { piece, payload } of cluster.rows(query, ['scan'])) scans[piece] = unpackValue(payload);
  checkAllReported(Object.keys(scans).length, entries.length);
  const { pieces, notices } = settle(
    entries.map(([, piece]) => piece),
    scans,
  );
  for (const row of scans.flatMap(({ badRows }) => badRows)) (readOptions.onBadRow as BadRowHandler)(row);
  deliverNotices(notices, readOptions.onNotice as NoticeHandler | undefined);
  return entries.map(([source], i) => [source, pieces[i]]);
}

/** Finds the files on the cluster, cuts the large text files between records, and settles their dtypes. */
export async function fileInput(
  cluster: Cluster,
  request: JobRequest,
  { cores, splitBytes: given, reading }: { cores: number; splitBytes: number | undefined; reading: Reading },
): Promise<Input> {
  const { onBadRow, onNotice, ...options } = request.readOptions;
  checkCloneable('readOptions', options);
  const files = await listFiles(cluster, request.input as readonly string[], options);
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const share = Math.ceil(bytes / (TASKS_PER_CORE * cores));
  const splitBytes = given ?? Math.min(Math.max(share, SMALLEST_USUAL_SPLIT), USUAL_SPLIT);
  await cluster.session.configure({ 'spark.sql.files.maxPartitionBytes': splitBytes });
  const large = files.filter((file) => file.size > splitBytes && canSplit(file));
  const spans = await splitFiles(cluster, large);
  const entries = files.flatMap(
    (file) =>
      spans.get(file.id)?.map(([offset, span]): Entry => [`${file.id}:${offset}`, { file, span }]) ?? [wholeFile(file)],
  );
  const texts = entries.filter(([, { file }]) => blockFormat(file.format, options));
  const pieces = new Map([...entries, ...(await scan(cluster, texts, reading, request))]);
  return { pieces, query: await queryOf(cluster, entries), bytes };
}
