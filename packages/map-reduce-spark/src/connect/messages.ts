// The part of the Spark Connect protocol that a job needs. The names are the protocol's, in camel case.
import type { Message, Shape } from './protobuf.ts';

const PAIR = { key: [1, 'string'], value: [2, 'string'] } as const;
const CALLER = { sessionId: [1, 'string'], userContext: [2, { userId: [1, 'string'] }] } as const;

const DATA_SOURCE = { format: [1, 'string'], options: [3, PAIR, true], paths: [4, 'string', true] } as const;
const EXPRESSION = { expressionString: [4, { expression: [1, 'string'] }] } as const;
const PROJECT = {
  input: [1, { read: [2, { dataSource: [2, DATA_SOURCE] }] }],
  expressions: [3, EXPRESSION, true],
} as const;
const RELATION = { project: [3, PROJECT], sql: [10, { query: [1, 'string'] }] } as const;
const COMMAND = {
  writeOperation: [2, { input: [1, RELATION], source: [2, 'string'], path: [3, 'string'], mode: [5, 'integer'] }],
  createDataframeView: [3, { input: [1, RELATION], name: [2, 'string'] }],
} as const;
const PLAN = { root: [1, RELATION], command: [2, COMMAND] } as const;
const STAGE = { stageId: [1, 'integer'], numTasks: [2, 'integer'], numCompletedTasks: [3, 'integer'] } as const;
const CHUNK = { data: [1, 'bytes'], crc: [2, 'integer'] } as const;
const BATCH = { artifacts: [1, { name: [1, 'string'], data: [2, CHUNK] }, true] } as const;
const BEGIN_CHUNK = {
  name: [1, 'string'],
  totalBytes: [2, 'integer'],
  numChunks: [3, 'integer'],
  initialChunk: [4, CHUNK],
} as const;

export const METHODS = {
  Config: {
    request: { ...CALLER, operation: [3, { set: [1, { pairs: [1, PAIR, true] }] }] },
    response: { serverSideSessionId: [4, 'string'] },
  },
  AddArtifacts: {
    request: { ...CALLER, batch: [3, BATCH], beginChunk: [4, BEGIN_CHUNK], chunk: [5, CHUNK] },
    response: { artifacts: [1, { isCrcSuccessful: [2, 'integer'] }, true] },
  },
  ExecutePlan: {
    request: { ...CALLER, plan: [3, PLAN], clientObservedServerSideSessionId: [8, 'string'] },
    response: { arrowBatch: [2, { data: [2, 'bytes'] }], executionProgress: [18, { stages: [1, STAGE, true] }] },
  },
  FetchErrorDetails: {
    request: { ...CALLER, errorId: [3, 'string'] },
    response: { errors: [2, { message: [2, 'string'] }, true] },
  },
  Interrupt: { request: { ...CALLER, interruptType: [4, 'integer'] }, response: {} },
  ReleaseSession: { request: CALLER, response: {} },
} as const satisfies Record<string, { request: Shape; response: Shape }>;

/** `google.rpc.Status`, whose details hold a `google.rpc.ErrorInfo`. */
export const STATUS = { details: [3, { value: [2, { metadata: [3, PAIR, true] }] }, true] } as const;

export const SERVICE = '/spark.connect.SparkConnectService/';
export const INTERRUPT_ALL = 1;
export const SAVE_MODE_ERROR_IF_EXISTS = 3;

export type Method = keyof typeof METHODS;
export type Request<M extends Method> = Message<(typeof METHODS)[M]['request']>;
export type Response<M extends Method> = Message<(typeof METHODS)[M]['response']>;
export type Plan = Message<typeof PLAN>;
export type StageInfo = Message<typeof STAGE>;

export const pairsOf = (record: Readonly<Record<string, unknown>>): Message<typeof PAIR>[] =>
  Object.entries(record).map(([key, value]) => ({ key, value: String(value) }));

export const sqlPlan = (query: string): Plan => ({ root: { sql: { query } } });
