export { runJob, threadHandler } from './jobs.ts';
export type { JobInput, NodeRunOptions } from './jobs.ts';
