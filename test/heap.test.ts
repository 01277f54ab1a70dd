import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

const RESULTS = 40;
const PAGES_A_RESULT = 40e6 / 4096;

const PROGRAM = `
  import { series } from 'blockframe';
  const numbers = series(new Float64Array(5e6));
  const before = process.resourceUsage().minorPageFault;
  for (let i = 0; i < ${RESULTS}; i++) if (numbers.add(i).get(-1) !== i) throw new Error('wrong sum');
  console.log(JSON.stringify({ faults: process.resourceUsage().minorPageFault - before, rss: process.memoryUsage().rss }));
`;

const hasGlibc = 'glibcVersionRuntime' in process.report.getReport().header;

test.runIf(hasGlibc)('results of 40 MB reuse the memory of earlier ones, and no more of it than the room', () => {
  const output = execFileSync(process.execPath, ['--input-type=module', '--eval', PROGRAM], { encoding: 'utf8' });
  const { faults, rss } = JSON.parse(output);
  expect(faults).toBeLessThan((RESULTS * PAGES_A_RESULT) / 2);
  expect(rss).toBeLessThan(1e9);
});

const JOBS = `
  import { series } from 'blockframe';
  const kept = [];
  for (let job = 0; job < 12; job++) {
    series(new Int8Array(5e6)).add(job);
    kept.push(new Uint8Array(1e6));
    await new Promise((resolve) => setTimeout(resolve));
    gc();
  }
  console.log(process.resourceUsage().maxRSS * 1024);
`;

test.runIf(hasGlibc)('one large job after another does not fill the room', () => {
  const flags = ['--expose-gc', '--input-type=module', '--eval', JOBS];
  expect(Number(execFileSync(process.execPath, flags, { encoding: 'utf8' }))).toBeLessThan(500e6);
});
