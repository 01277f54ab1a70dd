// `npm start` prepares a sample event log; `npm start -- FILE [flags]` prepares yours.
import { mkdir, writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { turbo } from './turbo.mjs';

turbo('blockframe#build');

const built = (file) => new URL(`../packages/blockframe/dist/${file}`, import.meta.url);

// npm runs scripts from the project's root, but paths are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');

async function sampleArguments() {
  const { sampleEvents } = await import(built('index.js'));
  const folder = fileURLToPath(new URL('../.cache/sample', import.meta.url));
  const [input, out] = ['events.csv', 'events.parquet'].map((name) => relative('.', `${folder}/${name}`));
  await mkdir(folder, { recursive: true });
  await writeFile(input, sampleEvents());
  console.error(`Made a sample event log. For a file of yours: npm start -- FILE --out OUT.parquet\n`);
  console.error(`$ blockframe prepare ${input} --out ${out}\n`);
  return [input, '--out', out];
}

const given = process.argv.slice(2);
const hasCommand = ['prepare', 'info', 'describe', 'map-reduce', 'help'].includes(given[0]);
const flags = given.length > 0 ? given : await sampleArguments();
process.argv.splice(2, Infinity, ...(hasCommand ? [] : ['prepare']), ...flags);
await import(built('cli.js'));
