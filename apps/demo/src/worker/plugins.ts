import { createEngine, engine } from 'blockframe';

const SLOTS = {
  series: 'Series methods',
  accessors: 'Series accessors',
  frame: 'Frame methods',
  groupBy: 'GroupBy methods',
  rolling: 'Rolling methods',
  functions: 'Functions',
  constants: 'Constants',
  reducers: 'Reducers',
  ufuncs: 'Ufuncs',
  dtypes: 'Dtypes',
  kernels: 'Kernels',
  formats: 'File formats',
  passes: 'Optimizer passes',
  executors: 'Executors',
  encoders: 'Encoders',
} as const;

export interface PluginSummary {
  readonly name: string;
  readonly requires: readonly string[];
  readonly slots: readonly { readonly label: string; readonly names: readonly string[] }[];
}

/** The bundle's engine, less some plugins. It keeps the bundle's type, so its users must check what it has. */
export const engineWithout = (off: readonly string[]): typeof engine =>
  off.length === 0
    ? engine
    : (createEngine(...engine.plugins.filter(({ name }) => !off.includes(name))) as unknown as typeof engine);

/** Every plugin of the bundle, and how a mean is computed without those that are off. */
export function describeEngine(off: readonly string[]): { plugins: PluginSummary[]; kernel?: string } {
  const plugins = engine.plugins.map((plugin) => ({
    name: plugin.name,
    requires: plugin.requires ?? [],
    slots: Object.entries(SLOTS)
      .map(([slot, label]) => ({ label, names: Object.keys(plugin[slot as keyof typeof SLOTS] ?? {}) }))
      .filter(({ names }) => names.length > 0),
  }));
  const probe = engineWithout(off).series(new Float64Array(1000));
  return { plugins, kernel: probe.explain?.('mean').kernel };
}
