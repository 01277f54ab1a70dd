// Writes every package's declarations/ folder, for ESM and CJS, from a compiler run that checks nothing
// (`npm run typecheck` does). Only the files that a package's entries lead to are written.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

// An `import` would first scan the compiler's 9 MB for its exports.
const ts = createRequire(import.meta.url)('typescript');

const root = fileURLToPath(new URL('..', import.meta.url));
const packages = join(root, 'packages');
const BUNDLE = 'blockframe';
const FORMATS = [
  { declaration: '.d.ts', script: '.js' },
  { declaration: '.d.cts', script: '.cjs' },
];

// A module's id is its package's folder and its path within src, such as core/column/column.
const sourceOf = (id) => join(packages, `${id.replace('/', '/src/')}.ts`);

function entriesOf(folder) {
  const { exports } = JSON.parse(readFileSync(join(packages, folder, 'package.json'), 'utf8'));
  const subpaths = Object.keys(exports).filter((subpath) => subpath !== './package.json');
  return subpaths.map((subpath) => posix.join(folder, subpath === '.' ? 'index' : subpath));
}

const folders = readdirSync(packages);
const entries = folders.flatMap(entriesOf);
const config = ts.getParsedCommandLineOfConfigFile(
  join(root, 'tsconfig.json'),
  { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true },
  ts.sys,
);
const host = ts.createCompilerHost(config.options);
const parse = host.getSourceFile;
const parsed = new Map();
host.getSourceFile = (file, ...rest) => parsed.get(file) ?? parsed.set(file, parse(file, ...rest)).get(file);
const programOf = (names) => ts.createProgram(names.flatMap(entriesOf).map(sourceOf), config.options, host);
// Apart, or the compiler would name the packages' inferred types by the bundle's exports of them.
const packagesProgram = programOf(folders.filter((folder) => folder !== BUNDLE));
const bundleProgram = programOf([BUNDLE]);
const emitted = new Map();

function declarationOf(id) {
  if (!emitted.has(id)) {
    const program = id.startsWith(`${BUNDLE}/`) ? bundleProgram : packagesProgram;
    const source = program.getSourceFile(sourceOf(id));
    if (!source) throw new Error(`There is no ${relative(root, sourceOf(id))}.`);
    const { diagnostics } = program.emit(source, (_, text) => emitted.set(id, text));
    if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, host));
  }
  return emitted.get(id);
}

/** The module that `specifier` names from within `id`, unless it is a third party's. */
function resolveId(specifier, id) {
  if (specifier.startsWith('.')) {
    const path = posix.join(posix.dirname(id.replace('/', '/src/')), specifier);
    return path.replace('/src/', '/').replace(/\.[jt]s$/, '');
  }
  const [, folder, entry = 'index'] = /^(?:@blockframe\/|(?=blockframe\b))([^/]+)(?:\/(.+))?$/.exec(specifier) ?? [];
  return folder && `${folder}/${entry}`;
}

/** Writes a package's declarations to `out`. It imports those of the other packages, unless it `copies` them. */
function writePackage(folder, out, copies) {
  rmSync(out, { recursive: true, force: true });
  const ids = new Set(entriesOf(folder));
  for (const id of ids) {
    const text = declarationOf(id);
    const imports = ts.preProcessFile(text).importedFiles.sort((a, b) => b.pos - a.pos);
    for (const { declaration, script } of FORMATS) {
      let linked = text;
      for (const { fileName, pos } of imports) {
        const target = resolveId(fileName, id);
        if (!target) continue;
        const [owner] = target.split('/');
        if (owner !== folder && !copies(owner)) {
          if (entries.includes(target)) continue;
          throw new Error(`A type of ${id} needs ${target}. Export it from its package, or annotate its use.`);
        }
        ids.add(target);
        const path = posix.relative(posix.dirname(id), target).replace(/^(?!\.)/, './');
        linked = linked.slice(0, pos) + linked.slice(pos).replace(fileName, path + script);
      }
      const file = join(out, (folder === BUNDLE ? id : posix.relative(folder, id)) + declaration);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, linked);
    }
  }
}

// The compiler takes two copies of core's types for different ones, so the bundle shares them with plugins.
for (const folder of folders)
  writePackage(folder, join(packages, folder, 'declarations'), (owner) => folder === BUNDLE && owner !== 'core');
// An install from git has no @blockframe/core beside it.
writePackage(BUNDLE, join(root, 'declarations'), () => true);
