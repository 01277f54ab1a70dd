// Bundles the driver, which is TypeScript, and runs it. README.md has the commands.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { peersPython } from '../../scripts/python-env.mjs';
import { bottleneckMeans } from './bottleneck-means.mjs';

const driver = new URL(`../../.cache/bench/driver-${process.pid}.mjs`, import.meta.url);
buildSync({
  entryPoints: [fileURLToPath(new URL('src/driver/main.ts', import.meta.url))],
  outfile: fileURLToPath(driver),
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
const { main } = await import(driver).finally(() => rmSync(driver));

const launchChromium = async (args) => (await import('../../scripts/chromium.mjs')).launchChromium(args);
for (const line of bottleneckMeans(await main({ peersPython, launchChromium }))) console.log(line);
