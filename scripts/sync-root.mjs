// Copies the bundle's version, entries and dependencies into the root's package.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { standaloneFields } from './root-manifest.mjs';

const file = new URL('../package.json', import.meta.url);
const manifest = { ...JSON.parse(readFileSync(file, 'utf8')), ...standaloneFields() };
writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
