export { sparkExecutor, sparkPlugin } from './plugin.ts';
export type { SparkOptions } from './settings.ts';
