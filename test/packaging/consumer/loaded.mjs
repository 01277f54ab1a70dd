// Prints the libraries whose code the process has compiled: after importing the bundle, and after using it.
import { readFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';

const libraries = new Set();
const session = new Session();
session.connect();
session.on('Debugger.scriptParsed', ({ params: { url } }) => {
  if (!url.startsWith('file:')) return;
  // An inlined library's path stands in a comment above its code.
  const paths = [url, ...(readFileSync(new URL(url), 'utf8').match(/^\/\/ \S+$/gm) ?? [])];
  for (const path of paths) libraries.add(/.*node_modules\/([^/]+)/.exec(path)?.[1]);
});
session.post('Debugger.enable');

const { frame } = await import('blockframe');
const { runJob, sparkExecutor } = await import('blockframe/node');
createRequire(import.meta.url)('blockframe/node');
const onImport = [...libraries];

const df = frame({ text: ['a'] });
await df.toParquet();
await runJob('count-words.ts', df, { executor: 'inline' });
// The address is refused before anything connects.
await runJob('count-words.ts', df, { executor: sparkExecutor, spark: 'not an address' }).catch(() => undefined);
console.log(JSON.stringify({ onImport, onUse: [...libraries] }));
