import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync, existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import ts from 'typescript';
import { expect, it } from 'vitest';

const root = join(import.meta.dirname, '..');
const within = (folder) =>
  existsSync(join(root, folder)) ? readdirSync(join(root, folder)).map((name) => `${folder}/${name}`) : [];
const readmes = ['packages', 'apps', 'examples'].flatMap(within).map((folder) => `${folder}/README.md`);
const pages = ['README.md', 'CONTRIBUTING.md', ...within('docs'), ...readmes].filter(
  (page) => page.endsWith('.md') && existsSync(join(root, page)),
);
const textOf = (page) => readFileSync(join(root, page), 'utf8');
const examplesOf = (page) => [...textOf(page).matchAll(/^```ts\n(.*?)^```$/gms)].map((match) => match[1]).join('\n');

/** Turns each `expression; // => value` into an assertion. */
function withAssertions(source) {
  const file = ts.createSourceFile('page.ts', source, ts.ScriptTarget.Latest);
  let asserted = 0;
  const statements = file.statements.map((statement) => {
    const expected = /^\s*\/\/ => (.*)/.exec(source.slice(statement.end))?.[1];
    if (expected === undefined || !ts.isExpressionStatement(statement)) return statement.getText(file);
    asserted++;
    return `assertEqual(${statement.expression.getText(file)}, ${expected}\n);`;
  });
  expect(asserted, 'every "// =>" follows a top-level expression').toBe(source.split('// => ').length - 1);
  return `import { deepStrictEqual as assertEqual } from 'node:assert';\n${statements.join('\n')}`;
}

it.each(pages.filter(examplesOf))('runs the examples of %s', async (page) => {
  const folder = mkdtempSync(join(tmpdir(), 'blockframe-docs-'));
  try {
    symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
    const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 };
    writeFileSync(
      join(folder, 'page.mjs'),
      ts.transpileModule(withAssertions(examplesOf(page)), { compilerOptions }).outputText,
    );
    await promisify(execFile)(process.execPath, ['page.mjs'], { cwd: folder });
  } finally {
    rmSync(folder, { recursive: true });
  }
});

it.each(pages)('has no dead link in %s', (page) => {
  const targets = [
    ...textOf(page)
      .replace(/^```.*?^```$/gms, '')
      .matchAll(/\]\((?!https?:|#)([^)#\s]+)/g),
  ].map((match) => match[1]);
  expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
});
