import { frame, series } from 'blockframe';
import type { Calls, Description, InputFile, Storage, Subject } from '../protocol.ts';
import { identityOf, shared, shareInputs } from '../recent.ts';
import type { Builders, Inputs, Workload } from '../workload.ts';
import { timePlain } from './plain.ts';
import { time } from './timing.ts';
import type { WatchMemory } from './timing.ts';

/** What Node and a page do differently. */
export interface Platform {
  watchMemory: WatchMemory;
  save?(name: string, value: unknown, folder: string): InputFile;
}

function build(kind: keyof Builders, storage: Storage | undefined, ...args: unknown[]): object {
  const built = ({ series, frame }[kind] as (...args: unknown[]) => ReturnType<typeof series>)(...args);
  return storage ? built.asStorage(storage) : built;
}

const buildShared = shared(9, build);

function describe({ name, rows, inputs, goals, compare = 'values', python = {}, js = {} }: Workload): Description {
  const goalsAt = typeof goals === 'function' ? goals : () => goals ?? { pandas: 2, js: 2 };
  return { name, rows, fixed: inputs.length === 0, goals: rows.map(goalsAt), compare, python, js: Object.keys(js) };
}

/** A guess at what a string or small object takes. */
const ELEMENT_BYTES = 50;

const bytesOf = (value: unknown): number =>
  ArrayBuffer.isView(value) ? value.byteLength : Array.isArray(value) ? ELEMENT_BYTES * value.length : 0;

/** Answers the driver's requests about one topic. */
export function callsOn(workloads: readonly Workload[], platform: Platform): Calls {
  const find = ({ workload }: Subject): Workload => workloads.find(({ name }) => name === workload)!;
  let current: (Subject & { inputs: Inputs }) | undefined;

  /** Every storage and peer of a workload gets the same inputs. */
  function inputsOf({ workload, rows }: Subject): Inputs {
    if (current?.workload === workload && current.rows === rows) return current.inputs;
    current = undefined;
    current = { workload, rows, inputs: find({ workload, rows }).inputs(rows) };
    return current.inputs;
  }

  return {
    async start(request) {
      if (request.shared) shareInputs();
      return workloads.map(describe);
    },
    async ours(request) {
      const work = find(request);
      const built: number[] = [];
      let preparing = true;
      const builder =
        (kind: keyof Builders) =>
        (...args: unknown[]): unknown => {
          // A timed call must build its frame every time.
          if (!preparing) return build(kind, request.storage, ...args);
          const table = buildShared(kind, request.storage, ...args);
          built.push(identityOf(table));
          return table;
        };
      const builders = { series: builder('series'), frame: builder('frame') } as Builders;
      const prepare = async (): Promise<() => unknown> => {
        const call = await work.ours(inputsOf(request), builders);
        preparing = false;
        return call;
      };
      const timing = await time(prepare, work.compare, request, platform.watchMemory);
      const inputBytes = Object.values(inputsOf(request)).reduce((sum: number, value) => sum + bytesOf(value), 0);
      return { ...timing, built, inputBytes };
    },
    peer(request) {
      const work = find(request);
      return time(() => work.js![request.peer](inputsOf(request)), work.compare, request);
    },
    async plain(request) {
      const work = find(request);
      return timePlain(await work.ours(inputsOf(request), { series, frame }), work.compare, request);
    },
    async handOver(request) {
      return Object.entries(inputsOf(request))
        .filter(([name]) => request.names.includes(name))
        .map(([name, value]) => platform.save!(name, value, request.folder));
    },
  };
}
