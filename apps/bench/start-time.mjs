// What importing the built bundle adds to Node's start: node apps/bench/start-time.mjs
import { execFileSync } from 'node:child_process';

const RUNS = 21;
const GOAL_MS = 40;
const CASES = [
  ['module', "import 'blockframe'"],
  ['module', "import 'blockframe/node'"],
  ['commonjs', "require('blockframe')"],
];

function millisecondsOf(type, code) {
  const start = performance.now();
  execFileSync(process.execPath, [`--input-type=${type}`, '-e', code], { cwd: import.meta.dirname });
  return performance.now() - start;
}

console.log(`Node ${process.version}, median of ${RUNS} runs against an empty script; the goal is ${GOAL_MS} ms`);
for (const [type, code] of CASES) {
  const added = Array.from({ length: RUNS }, () => millisecondsOf(type, code) - millisecondsOf(type, ';'));
  console.log(`${code.padEnd(26)} +${added.sort((a, b) => a - b)[RUNS >> 1].toFixed(1)} ms`);
}
