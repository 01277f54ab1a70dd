import { resolve } from 'node:path';

/** Bundles run from .cache/bench, the driver's as well as the topics'. */
export const CACHE = import.meta.dirname;
export const ROOT = resolve(CACHE, '../..');
export const BENCH = resolve(ROOT, 'apps/bench');
