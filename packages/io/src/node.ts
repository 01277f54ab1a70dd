export { hasScheme, pathOf } from './files/path.ts';
export { fileSource, readFile } from './files/read-file.ts';
export { writeAtomically, writeFile } from './files/write-file.ts';
