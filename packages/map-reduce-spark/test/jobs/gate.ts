import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

let passed = false;

/**
 * With the param `gates`, a folder, each task notes its executor's process id there, and then waits until a test
 * opens its stage's gate. The first two map tasks go straight through.
 */
export async function gate(stage: 'map' | 'reduce', { gates }: { gates: string | null }) {
  if (gates === null || passed) return;
  passed = true;
  const log = join(gates, stage);
  appendFileSync(log, `${process.ppid} ${process.pid}\n`);
  const turn = readFileSync(log, 'utf8').split('\n').lastIndexOf(`${process.ppid} ${process.pid}`);
  while ((stage === 'reduce' || turn >= 2) && !existsSync(`${log}-open`)) await sleep(50);
}
