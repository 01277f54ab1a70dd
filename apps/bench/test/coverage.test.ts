import { readdirSync } from 'node:fs';
import * as bundle from 'blockframe';
import * as node from 'blockframe/node';
import { expect, it } from 'vitest';
import { EXEMPTIONS } from '../src/exemptions.ts';

const { engine } = bundle;
const functionsOf = (object) =>
  Object.getOwnPropertyNames(object).filter(
    (name) => name !== 'constructor' && typeof Object.getOwnPropertyDescriptor(object, name).value === 'function',
  );
const prefixed = (prefix, names) => names.map((name) => `${prefix}.${name}`);

const methods = [
  ...prefixed('series', functionsOf(engine.makers.Series.prototype)),
  ...prefixed('frame', functionsOf(engine.makers.Frame.prototype)),
  ...prefixed('groupBy', functionsOf(engine.makers.groupBy)),
  ...prefixed('rolling', functionsOf(engine.makers.rolling)),
  ...prefixed('bn', Object.keys(engine.bn)),
  ...prefixed('series', [...engine.registry.accessors.keys()]),
];
// A plain function is the very function that its method calls.
const isMethod = (name) => methods.some((method) => method.endsWith(`.${name}`));
const commands = readdirSync(new URL('../../../packages/blockframe/src/cli/commands', import.meta.url));
const operations = [
  ...methods,
  ...functionsOf({ ...bundle, ...node }).filter((name) => !isMethod(name)),
  ...prefixed(
    'command',
    commands.map((file) => file.replace('.ts', '')),
  ),
];

const topics = readdirSync(new URL('../src/workloads', import.meta.url));
const modules = await Promise.all(topics.map((topic) => import(`../src/workloads/${topic.replace('.ts', '')}.ts`)));

it('names the workloads of a topic apart, since the driver asks for them by name', () => {
  const names = modules.map(({ workloads }) => workloads.map(({ name }) => name));
  expect(names.flatMap((topic) => topic.filter((name, i) => topic.indexOf(name) !== i))).toEqual([]);
});

it('has a benchmark or a stated exemption for every public operation', () => {
  const covered = new Set(modules.flatMap(({ workloads }) => workloads.flatMap(({ covers = [] }) => covers)));
  const exempt = Object.values(EXEMPTIONS).flat();
  expect(operations.filter((name) => !covered.has(name) && !exempt.includes(name)).join(' ')).toBe('');
  expect(exempt.filter((name) => covered.has(name) || !operations.includes(name))).toEqual([]);
});
