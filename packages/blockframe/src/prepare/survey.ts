import type { AnyEngine } from '@blockframe/core';
import { BlockframeError, gapsColumn, quote } from '@blockframe/core/kit';
import type { JsonSchema } from '@blockframe/json-normalize';
import { columnsNamedBy, Optimizer } from '@blockframe/memory-optimizer';
import type { ColumnProfile } from '@blockframe/memory-optimizer';
import { nameClash, surveyChunk } from './chunk.ts';
import type { ChunkResult, ChunkTask, Recipe } from './chunk.ts';
import { readsAlike } from './inputs/input.ts';
import type { Input, Settlement } from './inputs/input.ts';
import { JsonFinder } from './json-columns.ts';
import type { PrepareOptions } from './options.ts';
import type { Runtime } from './runtime.ts';
import { Tally } from './tally.ts';

/** All that is known of an input once every chunk has been read in the same way. */
export interface Findings {
  readonly tally: Tally;
  /** The columns of the flattened table, in order. */
  readonly profiles: ReadonlyMap<string, ColumnProfile>;
  readonly rawColumns: readonly string[];
  readonly unpacked: readonly string[];
  readonly settlement: Settlement;
}

interface Pending {
  outcome: ChunkResult | ChunkTask | undefined;
  readonly arrival?: Promise<unknown>;
  readonly fraction: number;
}

function checkNamed(names: readonly string[], among: readonly string[]): void {
  const column = names.find((name) => !among.includes(name));
  if (column === undefined) return;
  const listed = `${among.slice(0, 20).map(quote).join(', ')}${among.length > 20 ? ', …' : ''}`;
  throw new BlockframeError('UNKNOWN_COLUMN', `There is no column ${quote(column)}. The columns are ${listed}.`, {
    column,
  });
}

/**
 * Goes through the input, reading each chunk as its own values suggest. That nearly always stands. When it does
 * not, because a late value changes a column's dtype, the bytes are read again under what is now known.
 */
export class Survey {
  readonly optimizer: Optimizer;
  private readonly engine: AnyEngine;
  private readonly input: Input;
  private readonly options: PrepareOptions;
  private readonly runtime: Runtime;
  private readonly unpack = new Map<string, JsonSchema | undefined>();
  private readonly barred = new Map<string, readonly string[]>();
  /** Until it is known which columns hold JSON. */
  private finder: JsonFinder | undefined;

  constructor(engine: AnyEngine, input: Input, options: PrepareOptions, runtime: Runtime) {
    this.engine = engine;
    this.input = input;
    this.options = options;
    this.runtime = runtime;
    this.optimizer = new Optimizer(engine, options.optimize ?? {});
    if (options.json?.columns) for (const name of options.json.columns) this.unpack.set(name, undefined);
    else this.finder = new JsonFinder();
  }

  async run(): Promise<Findings> {
    for (;;) {
      const findings = this.conclude(await this.readAll());
      if (findings) return findings;
      this.runtime.store.clear();
    }
  }

  private recipeFor(firstBlock: unknown): Recipe {
    const { input, options, finder, unpack, barred } = this;
    const { columns: named, ...json } = options.json ?? {};
    const { kind, file, flattened = false } = input;
    finder?.readHead(input.head(firstBlock), flattened);
    for (const name of finder?.found ?? []) unpack.set(name, undefined);
    const reading = input.reading([...unpack.keys()]);
    const purpose = { setsAside: options.onBadRow !== undefined, keepsColumns: !options.reportOnly };
    const settled = finder?.settled ?? null;
    return {
      kind,
      file,
      flattened,
      reading,
      unpack,
      guessed: !named,
      settled,
      json,
      optimize: this.optimizer.settings,
      barred,
      ...purpose,
    };
  }

  /** One pass over the input. Chunks may finish in any order, and are added up in theirs. */
  private async readAll(): Promise<Tally> {
    const { options, runtime, engine } = this;
    const tally = new Tally(this.optimizer, options.json?.maxColumns);
    const queue: Pending[] = [];
    const collect = async (leave: number): Promise<void> => {
      while (queue.length > leave || queue[0]?.outcome) {
        await queue[0].arrival;
        const { outcome, fraction } = queue.shift()!;
        // A chunk that failed is redone here, where the rows before it are known, to throw the error as it is.
        this.accept('recipe' in outcome! ? surveyChunk(engine, outcome, tally.rows) : outcome!, tally);
        options.onProgress?.({ stage: 'read', fraction: Math.min(fraction, 1), rows: tally.rows });
      }
    };
    let recipe: Recipe | undefined;
    options.signal?.throwIfAborted();
    for await (const { block, fraction } of this.input.blocks()) {
      queue.push(this.start({ recipe: (recipe ??= this.recipeFor(block)), block }, fraction));
      await runtime.pause();
      options.signal?.throwIfAborted();
      await collect(runtime.crew?.depth ?? 0);
    }
    await collect(0);
    return tally;
  }

  private start(task: ChunkTask, fraction: number): Pending {
    const offered = this.runtime.crew?.offer(task, fraction >= 1);
    const pending: Pending = {
      outcome: undefined,
      fraction,
      arrival: offered?.then((outcome) => (pending.outcome = outcome)),
    };
    // It is awaited in its turn, or never if an earlier chunk fails.
    pending.arrival?.catch(() => undefined);
    try {
      if (!offered) pending.outcome = surveyChunk(this.engine, task);
    } catch {
      pending.outcome = task;
    }
    return pending;
  }

  private accept(result: ChunkResult, tally: Tally): void {
    for (const [name, values] of result.firstValues) this.finder!.add(name, values);
    if (result.spent) this.input.spare?.push(result.spent);
    tally.add(result);
    this.runtime.store.add(result.chunk);
  }

  /** The findings, or undefined if the input has to be read again. Each round settles more, so that ends. */
  private conclude(tally: Tally): Findings | undefined {
    const settlement = this.input.settle(tally.summaries);
    const rawColumns = settlement.columns.map(({ name }) => name);
    checkNamed(this.options.json?.columns ?? [], rawColumns);
    this.finder?.finish();
    const late = this.finder?.found.filter((name) => !this.unpack.has(name)) ?? [];
    this.finder = undefined;
    for (const name of late) this.unpack.set(name, undefined);
    const guessed = this.input.flattened && !this.options.json?.columns;
    const mixed = settlement.columns.filter(
      ({ name, dtype }) => guessed && dtype !== 'string' && this.unpack.delete(name),
    );
    const misread = [...tally.jsonSchemas].filter(([, { fields }]) =>
      fields.some(({ name, dtype }) => !tally.dtypesOf(name).every((own) => readsAlike(own, dtype))),
    );
    for (const [name, schema] of misread) if (this.unpack.has(name)) this.unpack.set(name, schema);
    if (settlement.stale || late.length + mixed.length + misread.length > 0) return undefined;

    const profiles = this.profilesOf(settlement, tally);
    let disputed = false;
    for (const [name, profile] of profiles) {
      const pass = this.optimizer.disputedPass(profile);
      if (pass) this.barred.set(name, [...(this.barred.get(name) ?? []), pass]);
      disputed ||= pass !== undefined;
    }
    if (disputed) return undefined;
    checkNamed(columnsNamedBy(this.optimizer.settings), [...profiles.keys()]);
    const unpacked = rawColumns.filter((name) => this.unpack.has(name));
    return { tally, profiles, rawColumns, unpacked, settlement };
  }

  /** A field that some chunks lack has gaps in their rows. */
  private profilesOf({ columns }: Settlement, tally: Tally): Map<string, ColumnProfile> {
    const profiles = new Map<string, ColumnProfile>();
    for (const { name, dtype } of columns.flatMap((column) => tally.jsonSchemas.get(column.name)?.fields ?? column)) {
      if (profiles.has(name)) throw nameClash(name, this.input.file);
      const found = tally.profileOf(name);
      const known = found && (found.source.present > 0 || dtype === undefined) ? [found] : [];
      const missing = tally.rows - (known[0]?.rows ?? 0);
      const gaps =
        known.length > 0 && missing === 0
          ? []
          : [this.optimizer.profile(name, gapsColumn(dtype ?? 'float64', missing)).profile];
      profiles.set(name, this.optimizer.merge([...known, ...gaps]));
    }
    return profiles;
  }
}
