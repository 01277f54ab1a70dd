import { readFileSync } from 'node:fs';

const BUNDLE = 'packages/blockframe';
const COPIED = ['name', 'version', 'description', 'sideEffects', 'dependencies'];
const PATHS = ['bin', 'main', 'types', 'typesVersions', 'exports'];

/**
 * `npm install git+...` installs a repository's root, so the root stands in for the bundle. These are the fields of
 * its package.json that follow from the bundle's.
 */
export function standaloneFields() {
  const bundle = JSON.parse(readFileSync(new URL(`../${BUNDLE}/package.json`, import.meta.url), 'utf8'));
  const moved = (value) => JSON.parse(JSON.stringify(value).replace(/"\.\/(dist|declarations)\//g, `"./${BUNDLE}/$1/`));
  return Object.fromEntries([
    ...COPIED.map((field) => [field, bundle[field]]),
    ...PATHS.map((field) => [field, moved(bundle[field])]),
    ['files', bundle.files.map((folder) => `${BUNDLE}/${folder}`)],
  ]);
}
