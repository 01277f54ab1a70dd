import { isValueDtype } from '../dtypes.ts';
import { BlockframeError, quote } from '../errors.ts';
import type { Plugin, Slots } from './plugin.ts';

/** Everything that an engine's plugins registered, in their order. */
export type Registry = { readonly [Slot in keyof Slots]: ReadonlyMap<string, Slots[Slot]> };

/** Slots that share a label share their names, because they land on the same object. */
const SLOT_LABELS: Readonly<Record<keyof Slots, string>> = {
  series: 'Series member',
  accessors: 'Series member',
  frame: 'DataFrame method',
  groupBy: 'GroupBy method',
  rolling: 'Rolling method',
  functions: 'function',
  constants: 'function',
  reducers: 'reducer',
  ufuncs: 'ufunc',
  dtypes: 'dtype',
  formats: 'file format',
  kernels: 'kernel',
  passes: 'optimizer pass',
  executors: 'executor',
  encoders: 'encoder',
};

function checkPlugins(plugins: readonly Plugin[]): void {
  for (const plugin of plugins) {
    if (typeof plugin !== 'object' || typeof plugin?.name !== 'string') {
      const message = `A plugin is an object with a name, not ${quote(plugin)}. Call its factory: createEngine(nanops()).`;
      throw new BlockframeError('BAD_PLUGIN', message);
    }
    const missing = plugin.requires?.find((name) => !plugins.some((other) => other?.name === name));
    if (missing) {
      const message = `Plugin ${quote(plugin.name)} needs plugin ${quote(missing)}. Pass both to createEngine.`;
      throw new BlockframeError('MISSING_PLUGIN', message);
    }
  }
}

/** `reserved` holds the objects whose members core itself defines. */
export function buildRegistry(plugins: readonly Plugin[], reserved: Partial<Record<keyof Slots, object>>): Registry {
  checkPlugins(plugins);
  const owners = new Map<string, string>();
  const claim = (what: string, plugin: Plugin, byCore = false): void => {
    const owner = byCore ? 'core' : owners.get(what);
    if (owner !== undefined) {
      throw new BlockframeError('PLUGIN_CLASH', `Both ${quote(owner)} and ${quote(plugin.name)} provide the ${what}.`);
    }
    owners.set(what, plugin.name);
  };
  const slots = Object.keys(SLOT_LABELS) as (keyof Slots)[];
  const registry = Object.fromEntries(slots.map((slot) => [slot, new Map<string, unknown>()]));
  for (const plugin of plugins) {
    claim(`plugin "${plugin.name}"`, plugin);
    if (plugin.allocator) claim('allocator', plugin);
    for (const slot of slots) {
      for (const [name, entry] of Object.entries(plugin[slot] ?? {})) {
        const byCore =
          slot === 'dtypes' ? isValueDtype(name) || name === 'category' : reserved[slot] && name in reserved[slot];
        claim(`${SLOT_LABELS[slot]} "${name}"`, plugin, byCore);
        registry[slot].set(name, entry);
      }
    }
    for (const { extensions } of Object.values(plugin.formats ?? {})) {
      for (const extension of extensions) claim(`file extension "${extension}"`, plugin);
    }
  }
  return registry as unknown as Registry;
}

/**
 * A registered entry, or an error that lists the names there are.
 * @example lookUp(series.engine.registry, 'reducers', 'mean').reduce(series)
 */
export function lookUp<Slot extends keyof Slots>(registry: Registry, slot: Slot, name: string): Slots[Slot] {
  const entries: ReadonlyMap<string, Slots[Slot]> = registry[slot];
  const entry = entries.get(name);
  if (entry !== undefined) return entry;
  const known =
    entries.size > 0 ? `This engine has: ${[...entries.keys()].join(', ')}.` : 'Add a plugin that provides it.';
  throw new BlockframeError('UNKNOWN_NAME', `There is no ${SLOT_LABELS[slot]} ${quote(name)}. ${known}`);
}
