// Run from a package: compiles each assembly/NAME.ts given by name into src/generated/NAME.ts,
// which exports the module as base64 so that no bundler has to find a .wasm file.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FLAGS = '-O3 --noAssert --runtime stub --enable simd --importMemory --use abort='.split(' ');

/**
 * A loop is specialised by inlining it with a constant argument. Left to itself, the optimizer sees that such
 * copies are alike before it folds the constant in, and merges them into one loop that tests it in every turn.
 */
const foldConstantsFirst = { afterCompile: (module) => module.runPasses(['precompute-propagate', 'vacuum']) };

function digestOfInputs() {
  const sources = readdirSync('assembly', { recursive: true }).filter((file) => file.endsWith('.ts'));
  const compiler = new URL(import.meta.resolve('assemblyscript/package.json'));
  const inputs = [new URL(import.meta.url), compiler, ...sources.sort().map((file) => join('assembly', file))];
  return inputs.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256')).digest('hex');
}

const digest = digestOfInputs();
mkdirSync('src/generated', { recursive: true });
for (const name of process.argv.slice(2)) {
  const target = `src/generated/${name}.ts`;
  const header = `// Built from assembly/${name}.ts (${digest}).\n`;
  if (existsSync(target) && readFileSync(target, 'utf8').startsWith(header)) continue;
  const { default: asc } = await import('assemblyscript/asc');
  let binary;
  const { error, stderr } = await asc.main([`assembly/${name}.ts`, '--outFile', 'out.wasm', ...FLAGS], {
    transforms: [foldConstantsFirst],
    writeFile: (_, contents) => void (binary = contents),
  });
  if (error) {
    console.error(stderr.toString());
    process.exit(1);
  }
  writeFileSync(target, `${header}export const wasmBase64: string = '${Buffer.from(binary).toString('base64')}';\n`);
}
