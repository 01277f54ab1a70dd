// Run from a package: compiles each assembly/NAME.ts given by name into src/generated/NAME.ts,
// which exports the module as base64 so that no bundler has to find a .wasm file.
import { mkdirSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const FLAGS = '-O3 --noAssert --runtime stub --enable simd --importMemory --use abort='.split(' ');

mkdirSync('src/generated', { recursive: true });
for (const name of process.argv.slice(2)) {
  let binary;
  const { error, stderr } = await asc.main([`assembly/${name}.ts`, '--outFile', 'out.wasm', ...FLAGS], {
    writeFile: (_, contents) => void (binary = contents),
  });
  if (error) {
    console.error(stderr.toString());
    process.exit(1);
  }
  const source = `export const wasmBase64: string = '${Buffer.from(binary).toString('base64')}';\n`;
  writeFileSync(`src/generated/${name}.ts`, `// Built from assembly/${name}.ts.\n${source}`);
}
