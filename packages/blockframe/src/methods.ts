// Each method as a plain function, whose first argument is the receiver. Where a GroupBy has a method of the same
// name, this is the one of Series and DataFrame.
export { head, slice, tail, take, dropna, filter, resetIndex, setIndex, abs, add, asStorage } from '@blockframe/core';
export { astype, div, eq, equals, fillna, ge, gt, isna, le, lt, mod, mul, ne, notna, pow } from '@blockframe/core';
export { round, sub, at, get, toArray, toFrame, nunique, unique, valueCounts, and, not, or } from '@blockframe/core';
export { assign, consolidate, col, toColumns, toRecords, drop, expect, rename, select } from '@blockframe/core';
export { selectDtypes } from '@blockframe/core';
export { all, any, argmax, argmin, count, idxmax, idxmin, kurt, max, mean, median, min } from '@blockframe/nanops';
export { prod, sem, skew, std, sum, var, variance, corr, cov, cummax, cummin, cumprod } from '@blockframe/nanops';
export { cumsum, describe, explain, mode, quantile } from '@blockframe/nanops';
export { bfill, ffill, rank, diff, pctChange, shift, expanding, rolling } from '@blockframe/reducers-bottleneck';
export { agg, apply, applyAsync, dt, map, pipe, str, transform } from '@blockframe/apply';
export { explode, unpackJson } from '@blockframe/json-normalize';
export { info, memoryUsage, optimizationPlan, optimize } from '@blockframe/memory-optimizer';
export { sortIndex, sortValues, nlargest, nsmallest, groupby, getGroup, cumcount } from '@blockframe/relational';
export { ngroup, merge, dropDuplicates, duplicated, pivotTable, melt, isin, between } from '@blockframe/relational';
export { clip, mask, where, sample } from '@blockframe/relational';
export { toMatrix, toNpy } from '@blockframe/encoders';
export { applyChunk, mapReduce } from '@blockframe/map-reduce';
export { toCsv, toJson, toNdjson, writeStream } from '@blockframe/io';
export { toArrow, toParquet } from '@blockframe/io-arrow';
