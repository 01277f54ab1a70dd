import * as bundle from 'blockframe';
import { expect, it } from 'vitest';

const { engine } = bundle;
const { functions, constants, series, frame, accessors } = engine.registry;

it('exports every function of the engine', () => {
  const names = ['series', 'frame', 'concat', ...functions.keys(), ...constants.keys()];
  expect(names).toContain('readNdjson');
  expect(names.filter((name) => bundle[name] !== engine[name])).toEqual([]);
});

it("exports every plugin's methods as the plain functions behind them", () => {
  const methods = [...series, ...frame, ...accessors];
  expect(methods.filter(([name, plain]) => bundle[name] !== plain).map(([name]) => name)).toEqual([]);
});

it("exports core's methods as plain functions", () => {
  const { Series, Frame } = bundle.createEngine().makers;
  const names = [Series, Frame].flatMap((maker) => Object.getOwnPropertyNames(maker.prototype));
  expect(names).toContain('astype');
  const notOperations = ['constructor', 'engine', 'toJSON', 'toString'];
  expect(names.filter((name) => !notOperations.includes(name) && !(name in bundle))).toEqual([]);
});

it('exports the factory of every plugin', () => {
  const { applyPlugin, bottleneck, encoders, io, ioArrow, jsonNormalizePlugin } = bundle;
  const { mapReducePlugin, memoryOptimizer, nanops, relational } = bundle;
  const factories = [applyPlugin, bottleneck, encoders, io, ioArrow, jsonNormalizePlugin];
  const names = [...factories, mapReducePlugin, memoryOptimizer, nanops, relational].map((make) => make().name);
  expect(names.sort()).toEqual(engine.plugins.map((plugin) => plugin.name).sort());
});
