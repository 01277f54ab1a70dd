const geometricMean = (ratios) => Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

/** Calls that can answer from the first few values, and so say nothing of speed. */
const CONSTANT_TIME = /^bn\.(allnan|(median|anynan) float\d+ NaN|anynan int32) /;

/** A line for each size at which functions of `bn` were timed: the geometric mean of bottleneck's time over ours. */
export function bottleneckMeans(results) {
  const timings = results.flatMap(({ name, rows, ms, peers }) =>
    peers
      .filter(({ peer }) => peer === 'bottleneck' && name.startsWith('bn.'))
      .map((theirs) => ({ call: name.split(' ')[0], rows, ratio: theirs.ms / ms, constant: CONSTANT_TIME.test(name) })),
  );
  return [...new Set(timings.map(({ rows }) => rows))].map((size) => {
    const all = timings.filter(({ rows }) => rows === size);
    const calls = new Set(all.map(({ call }) => call)).size;
    const own = all.filter(({ constant }) => !constant);
    const mean = geometricMean(own.map(({ ratio }) => ratio));
    const verdict = calls < 29 || size < 1e4 ? '' : mean >= 3 ? ' (goal 3)' : ' (MISSED 3)';
    const slower = own.filter(({ ratio }) => ratio < 1).length;
    return `${calls} of bn's 29 functions at ${size} values: geometric mean ${mean.toFixed(2)}x${verdict}; ${slower} of ${own.length} timings slower, constant-time calls aside`;
  });
}
