import { readFileSync } from 'node:fs';

const BUNDLE = 'packages/blockframe';
const COPIED = ['name', 'version', 'description', 'sideEffects'];
const PATHS = ['bin', 'main', 'types', 'typesVersions', 'exports'];

/**
 * `npm install git+...` installs a repository's root, so the root stands in for the bundle. These are the fields of
 * its package.json that follow from the bundle's.
 */
export function standaloneFields() {
  const bundle = JSON.parse(readFileSync(new URL(`../${BUNDLE}/package.json`, import.meta.url), 'utf8'));
  const moved = (value) => JSON.parse(JSON.stringify(value).replaceAll('"./dist/', `"./${BUNDLE}/dist/`));
  const libraries = Object.entries(bundle.dependencies).filter(([name]) => !name.startsWith('@blockframe/'));
  return Object.fromEntries([
    ...COPIED.map((field) => [field, bundle[field]]),
    ...PATHS.map((field) => [field, moved(bundle[field])]),
    ['dependencies', Object.fromEntries(libraries)],
    ['files', [`${BUNDLE}/dist`, '/declarations']],
  ]);
}
