import { BlockframeError, checkInteger, quote } from '@blockframe/core/kit';
import { parseSize } from '@blockframe/map-reduce';
import type { Size } from '@blockframe/map-reduce';
import { parseAddress } from './connect/address.ts';
import type { Address } from './connect/address.ts';

/**
 * What the Spark executor adds to the options of `runJob`.
 * @example const options: SparkOptions = { spark: 'sc://spark:443/;use_ssl=true', partitions: 400 };
 */
export interface SparkOptions {
  /** The Spark Connect server: `sc://HOST:PORT`, then perhaps `/;use_ssl=true;token=...`. */
  spark: string;
  /** A bearer token; by default the address's, or else `SPARK_CONNECT_AUTHENTICATE_TOKEN`. */
  token?: string;
  /** The certificates to trust in place of Node's, as PEM. It turns TLS on. */
  ca?: string | Uint8Array;
  /** The milliseconds in which the server must first answer: 20,000. */
  connectTimeout?: number;
  /** Node on the workers: a name on their PATH, or a path. By default `node`. */
  node?: string;
  /** The input of one map task. By default 16 to 128 MB, for two tasks a core. */
  splitSize?: Size;
  /** The number of reduce tasks. By default two a core, and at least one for each 256 MB of input. */
  partitions?: number;
  /** What one task may hold before it spills to disk: 512 MB. */
  memoryLimit?: Size;
  /** Where the result's blocks wait on this machine; by default, the system's temporary folder. */
  tempDir?: string;
  /** A new folder that the cluster fills with Parquet files. The job then returns one row: `path` and `rows`. */
  clusterOut?: string;
}

export interface Settings extends Pick<SparkOptions, 'partitions' | 'tempDir' | 'clusterOut'> {
  readonly address: Address;
  readonly connectTimeout: number;
  readonly node: string;
  readonly splitBytes: number | undefined;
  /** The bytes of rows that a task works on at a time. */
  readonly budget: number;
}

/** Sorting and the garbage collector's delay make several copies of the rows being worked on. */
const WORKING_SHARE = 1 / 8;
/** A CSV file's first split must hold the head from which its layout is recognised. */
const SMALLEST_SPLIT = 2 ** 20;
const LARGEST_SPLIT = 2 ** 30;
const MOST_PARTITIONS = 100_000;

function checkText(option: string, text: unknown): string | undefined {
  if (text === undefined || (typeof text === 'string' && /^[^\0]+$/.test(text))) return text;
  throw new BlockframeError('BAD_OPTION', `${option} must be a path, not ${quote(text)}.`);
}

export function readSettings(options: Partial<SparkOptions>): Settings {
  const { splitSize, partitions, memoryLimit = '512MB', connectTimeout = 20_000 } = options;
  const splitBytes = splitSize === undefined ? undefined : parseSize('splitSize', splitSize);
  if (splitBytes! < SMALLEST_SPLIT || splitBytes! > LARGEST_SPLIT) {
    throw new BlockframeError('BAD_OPTION', `splitSize must be from 1MB to 1GB, not ${quote(splitSize)}.`);
  }
  if (partitions !== undefined && checkInteger('partitions', partitions, 1) > MOST_PARTITIONS) {
    throw new BlockframeError('BAD_OPTION', `partitions can be at most ${MOST_PARTITIONS}, not ${partitions}.`);
  }
  return {
    address: parseAddress(options),
    connectTimeout: checkInteger('connectTimeout', connectTimeout, 1),
    node: checkText('node', options.node) ?? 'node',
    splitBytes,
    partitions,
    budget: WORKING_SHARE * parseSize('memoryLimit', memoryLimit),
    tempDir: checkText('tempDir', options.tempDir),
    clusterOut: checkText('clusterOut', options.clusterOut),
  };
}
