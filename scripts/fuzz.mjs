// Runs every *-fuzz test with a new seed, for FUZZ_SECONDS (20 minutes by default). SEED repeats a run.
import { spawnSync } from 'node:child_process';

const env = { FUZZ_SECONDS: '1200', SEED: String(Date.now() % 2 ** 31), ...process.env };
console.log(`Fuzzing for ${env.FUZZ_SECONDS} s with SEED=${env.SEED}`);
// Each file takes the whole time, so they all run at once, however few cores there are.
const command = 'npx vitest run fuzz.test.ts --maxWorkers=16 --silent=false';
process.exitCode = spawnSync(command, { env, shell: true, stdio: 'inherit' }).status ?? 1;
