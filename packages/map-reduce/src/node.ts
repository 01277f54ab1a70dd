export { runJob } from './node/run-job.ts';
export type { JobInput, NodeRunOptions } from './node/run-job.ts';
export { threadsPlugin } from './node/threads.ts';
export { threadHandler } from './node/thread-handler.ts';

// What an executor in Node is built from.
export { blockFormat } from './node/block-formats.ts';
export { bundleJob, importJob, loadJob } from './node/bundle.ts';
export type { BundleOptions } from './node/bundle.ts';
export { expandPaths } from './node/paths.ts';
export { diskStore, scratchFolder } from './node/scratch.ts';
