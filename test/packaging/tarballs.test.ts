import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import ts from 'typescript';
import { describe, expect, inject, it } from 'vitest';
import { tarballOf } from './install.ts';
import { node } from './run.ts';
import { root, workspaces } from './workspaces.ts';

const NOTICES = 'dist/THIRD-PARTY-NOTICES.md';
const packageOf = (specifier: string) => /^(@[^/]+\/)?[^/]+/.exec(specifier)![0];

describe.each(workspaces)('$name', ({ name, folder, manifest }) => {
  const { files } = inject('tarballs')[name];
  const textOf = (file: string) => readFileSync(join(folder, file), 'utf8');
  const code = files.filter((file) => /\.(js|d\.ts)$/.test(file)).map(textOf);
  // esbuild heads each module with its path.
  const inlined = code.flatMap((text) =>
    [...text.matchAll(/^\/\/ \S*node_modules\/(\S+)$/gm)].map((match) => packageOf(match[1])),
  );

  it('has a README, our licence, and the licence of each library that it inlines', () => {
    expect(files).toEqual(expect.arrayContaining(['README.md', 'LICENSE']));
    expect(textOf('LICENSE')).toBe(readFileSync(join(root, 'LICENSE'), 'utf8'));
    const notices = files.includes(NOTICES) ? textOf(NOTICES) : '';
    // tsup's few lines that give CommonJS an import.meta.url are the tool's output.
    expect(inlined.filter((library) => library !== 'tsup' && !notices.includes(`## ${library} `))).toEqual([]);
  });

  it('declares what it imports, and uses what it declares', () => {
    const imported = code
      .flatMap((text) => ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName))
      .filter((specifier) => !specifier.startsWith('.') && !isBuiltin(specifier))
      .map(packageOf);
    const declared = Object.keys(manifest.dependencies ?? {});
    expect({
      undeclared: [...new Set(imported)].filter((library) => !declared.includes(library)),
      unused: declared.filter((library) => !imported.includes(library) && !inlined.includes(library)),
    }).toEqual({ undeclared: [], unused: [] });
    expect(manifest.sideEffects).toBe(false);
  });

  it('has no import for side effects alone, of which a bundler would warn', () => {
    expect(code.flatMap((text) => text.match(/^import ["'].*/gm) ?? [])).toEqual([]);
  });

  it('passes publint', async () => {
    const tarball = new Uint8Array(readFileSync(tarballOf(name))).buffer;
    const { messages, pkg } = await publint({ pack: { tarball } });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });

  it('passes attw', async () => {
    const report = await node(root, 'node_modules/.bin/attw', '--no-definitely-typed', '--no-color', tarballOf(name));
    expect(report).toContain('No problems found');
  });
});
