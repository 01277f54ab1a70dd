import { BlockframeError, quote } from '@blockframe/core/kit';
import { FAILURE, failureLine, HEARTBEAT, SCHEMA } from './rows.ts';

/** What the queries here assume, whatever the cluster's defaults are. */
export const SESSION_SETTINGS = {
  'spark.sql.parser.escapedStringLiterals': false,
  'spark.sql.variable.substitute': false,
  'spark.sql.caseSensitive': true,
  'spark.sql.chunkBase64String.enabled': false,
  'spark.sql.session.timeZone': 'UTC',
  'spark.sql.files.ignoreMissingFiles': false,
  'spark.sql.files.ignoreCorruptFiles': false,
  // Splits then depend on their size alone, and not on how many workers are alive, so every pass gets the same.
  'spark.sql.files.minPartitionNum': 1,
  'spark.sql.files.maxPartitionNum': 2 ** 31 - 1,
  // It would join the partitions of a small shuffle, however much work their reducers have.
  'spark.sql.adaptive.enabled': false,
  // A row is a whole block.
  'spark.sql.inMemoryColumnarStorage.batchSize': 8,
};

/** A string literal of Spark SQL. */
export const sqlText = (text: string): string =>
  `'${text.replace(/[^\w ./>&|;{}=-]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}'`;

export const sqlName = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

/** One word of a POSIX shell. */
export const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** A path that Hadoop takes as it is, and not as a glob. */
export const literalPath = (path: string): string => path.replace(/[\\*?[\]{}]/g, '\\$&');

function noNode(node: string): string {
  const message = `A Spark worker cannot run ${quote(node)} as Node 20 or later. Install Node on every worker, or give its path with the node option.`;
  return failureLine(Object.assign(new BlockframeError('SPARK_NO_NODE', message), { stack: message }));
}

/** The shell command of a task. Rows leave on descriptor 3, so that nothing the job prints can get among them. */
export function scriptCommand(node: string, bundle: string, step: string): string {
  const run = [node, '--enable-source-maps', bundle, step].map(shellWord).join(' ');
  return [
    `case $(${shellWord(node)} --version) in`,
    `v[2-9][0-9].*|v[1-9][0-9][0-9].*) exec ${run} 3>&1 1>&2 ;;`,
    `*) cat >/dev/null; printf %s ${shellWord(noNode(node))} ;;`,
    'esac',
  ].join(' ');
}

const ROW_FORMAT = `ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'`;

/**
 * The rows that `command` makes of those of `input`, which has a `source` and a binary `payload`. A task that
 * waits for its script takes no notice of being cancelled, but the sleep that follows each heartbeat does.
 */
export const transform = (command: string, input: string): string => `
  SELECT * FROM (
    SELECT TRANSFORM(source, base64(payload)) ${ROW_FORMAT} USING ${sqlText(command)}
    AS (part INT, piece INT, seq INT, payload STRING) ${ROW_FORMAT} FROM (${input}))
  WHERE CASE part
    WHEN ${FAILURE} THEN raise_error(payload)
    WHEN ${HEARTBEAT} THEN length(java_method('java.lang.Thread', 'sleep', 1L)) < 0
    ELSE true END`;

/** For each part, the schemas of all the pieces and then its blocks, both in input order. */
export const shuffle = (mapped: string): string => `
  SELECT concat(part, IF(seq = ${SCHEMA}, ' schemas', ' blocks')) AS source, payload FROM (
    SELECT * FROM (SELECT part, piece, seq, unbase64(payload) AS payload FROM (${mapped}))
    DISTRIBUTE BY part SORT BY part, seq <> ${SCHEMA}, piece, seq)`;

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/** Spark's `hash` of an INT: MurmurHash3 with the seed 42. */
export function sparkHash(value: number): number {
  let hash = 42 ^ Math.imul(rotate(Math.imul(value, 0xcc9e2d51), 15), 0x1b873593);
  hash = (Math.imul(rotate(hash, 13), 5) + 0xe6546b64) ^ 4;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** A `part` for each of Spark's partitions. With 0, 1, 2, ... a third of them would get none, and some five. */
export function partNumbers(count: number): number[] {
  const parts = new Array<number>(count);
  for (let part = 0, found = 0; found < count; part++) {
    const partition = ((sparkHash(part) % count) + count) % count;
    if (parts[partition] === undefined) found++;
    parts[partition] ??= part;
  }
  return parts;
}
