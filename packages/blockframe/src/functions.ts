// The engine's own functions. Their types are named, not inferred, so that editors show the plugins' documentation.
import { engine } from './engine.ts';
import type { Engine } from './types.ts';

/**
 * A Series from an array or a typed array.
 * @example series([1, null, 3], { dtype: 'int8' })
 * @function
 */
export const series: Engine['series'] = engine.series;

/**
 * A DataFrame from records, or from named columns.
 * @example frame({ city: ['Oslo'], rain: [763] })
 * @function
 */
export const frame: Engine['frame'] = engine.frame;

/**
 * Joins series or frames end to end, or side by side.
 * @example concat([january, february])
 * @function
 */
export const concat: Engine['concat'] = engine.concat;

/**
 * bottleneck's functions.
 * @example bn.moveMean(values, { window: 10 })
 */
export const bn: Engine['bn'] = engine.bn;

/**
 * Reads a File, a Response, a stream or bytes, in any format.
 * @example await read(file)
 * @function
 */
export const read: Engine['read'] = engine.read;

/**
 * Reads CSV text or bytes.
 * @example readCsv('id,level\n1,3\n')
 * @function
 */
export const readCsv: Engine['readCsv'] = engine.readCsv;

/**
 * Reads a JSON document that holds a table.
 * @example readJson('[{"id":1}]')
 * @function
 */
export const readJson: Engine['readJson'] = engine.readJson;

/**
 * Reads one JSON record a line.
 * @example readNdjson('{"id":1}\n{"id":2}\n')
 * @function
 */
export const readNdjson: Engine['readNdjson'] = engine.readNdjson;

/**
 * Reads an Arrow IPC file or stream.
 * @example await readArrow(bytes)
 * @function
 */
export const readArrow: Engine['readArrow'] = engine.readArrow;

/**
 * Reads a Parquet file.
 * @example await readParquet(bytes)
 * @function
 */
export const readParquet: Engine['readParquet'] = engine.readParquet;

/**
 * Flattens records, or a Series of JSON text, into columns.
 * @example jsonNormalize([{ user: { id: 1 } }])
 * @function
 */
export const jsonNormalize: Engine['jsonNormalize'] = engine.jsonNormalize;

/**
 * Converts to numbers.
 * @example toNumeric(series(['1', '2']), { downcast: 'integer' })
 * @function
 */
export const toNumeric: Engine['toNumeric'] = engine.toNumeric;

/**
 * Converts to dates.
 * @example toDatetime(series(['2024-05-17']))
 * @function
 */
export const toDatetime: Engine['toDatetime'] = engine.toDatetime;

/**
 * Counts the rows for each pair of values.
 * @example crosstab(df.col('city'), df.col('plan'))
 * @function
 */
export const crosstab: Engine['crosstab'] = engine.crosstab;

/**
 * Puts numbers into bins by value.
 * @example cut(df.col('age'), [0, 18, 65, 120])
 * @function
 */
export const cut: Engine['cut'] = engine.cut;

/**
 * Puts numbers into bins by quantile.
 * @example qcut(df.col('income'), 4)
 * @function
 */
export const qcut: Engine['qcut'] = engine.qcut;

/**
 * An encoder, to be fitted.
 * @example encoder('oneHot', { cols: ['city'] }).fit(train).transform(test)
 * @function
 */
export const encoder: Engine['encoder'] = engine.encoder;

/**
 * Restores a fitted encoder.
 * @example encoderFromJSON(fitted.toJSON())
 * @function
 */
export const encoderFromJSON: Engine['encoderFromJSON'] = engine.encoderFromJSON;

/**
 * Encoders that run one after another.
 * @example pipeline(encoder('ordinal'), encoder('standardScaler'))
 * @function
 */
export const pipeline: Engine['pipeline'] = engine.pipeline;

/**
 * Checks and types a map-reduce job.
 * @example export default defineJob({ mapper, reducer, groupCols: 'word' });
 * @function
 */
export const defineJob: Engine['defineJob'] = engine.defineJob;

/**
 * Runs a job inline, or on Web Workers.
 * @example await runJob(job, df)
 * @function
 */
export const runJob: Engine['runJob'] = engine.runJob;

/**
 * Makes a Web Worker serve a job.
 * @example serveJob(job);
 * @function
 */
export const serveJob: Engine['serveJob'] = engine.serveJob;

/**
 * Says what one running instance of a stage needs.
 * @example withRunningOptions({ memory: '1GB' }, mapper)
 * @function
 */
export const withRunningOptions: Engine['withRunningOptions'] = engine.withRunningOptions;
