import { readdirSync, readFileSync } from 'node:fs';
import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Imports point one way: a package's source may import only the workspaces that it declares. */
function importDirection(folder) {
  const manifest = JSON.parse(readFileSync(new URL(`packages/${folder}/package.json`, import.meta.url), 'utf8'));
  // The bundle inlines the workspaces, so it needs them only to be built.
  const workspaces = { ...manifest.dependencies, ...(folder === 'blockframe' && manifest.devDependencies) };
  const declared = Object.keys(workspaces).filter((name) => name.startsWith('@blockframe/'));
  const allowed = declared.map((name) => `(?!${name}(/|$))`).join('');
  const patterns = [
    { regex: `^${allowed}(@blockframe/|blockframe(/|$))`, message: 'Imports go apps -> bundle -> plugins -> core.' },
    { regex: '^\\.\\./.*/src/', message: 'Import another package by its name.' },
  ];
  return { files: [`packages/${folder}/src/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default tseslint.config(
  { ignores: ['**/dist/', '**/declarations/', 'docs/api/', '**/generated/', '**/.turbo/', '.cache/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{packages,apps,examples}/*/src/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  // AssemblyScript has 64-bit integer literals.
  { files: ['packages/*/assembly/**'], rules: { 'no-loss-of-precision': 'off' } },
  readdirSync(new URL('packages', import.meta.url)).map(importDirection),
);
