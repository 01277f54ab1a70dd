import type { AnyEngine, Notice, Storage } from '@blockframe/core';
import { BlockframeError, castColumn, checkChoice, quote, resolveDtype } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { castValues } from './conform.ts';
import { entryFor } from './options.ts';
import type { OptimizerSettings } from './options.ts';
import type { DecisionPass, OptimizerPass, RewritePass } from './pass.ts';
import { BUILT_IN_PASSES } from './passes/built-in.ts';
import { mergeProfiles } from './profile/merge.ts';
import { extentOf, measureColumn } from './profile/profile.ts';
import type { ColumnProfile } from './profile/profile.ts';
import { narrowestInteger } from './profile/range.ts';
import { bytesAs, plainBytes, plainTarget, storageAs } from './target.ts';
import type { Target } from './target.ts';

export interface ColumnState {
  /** As users see it. */
  readonly dtype: string;
  readonly storage: Storage;
  readonly bytes: number;
}

export interface PlanStep {
  readonly pass: string;
  readonly reason: string;
}

/** What happens to one column, and why. */
export interface ColumnPlan {
  readonly name: string;
  readonly before: ColumnState;
  readonly after: ColumnState;
  readonly bytesSaved: number;
  readonly steps: readonly PlanStep[];
  /** What could be asked for, and is not done unasked. */
  readonly suggestions: readonly string[];
  readonly target: Target;
}

export interface ProfiledColumn {
  /** After rewriting. */
  readonly column: Column;
  readonly profile: ColumnProfile;
}

/**
 * The passes of an engine under some settings, one column at a time. `optimize` runs it on whole columns, and
 * `prepare` on chunks: profile each chunk, merge the profiles, decide, then conform the chunks to the target.
 * @example const optimizer = new Optimizer(engine, {}); optimizer.decide('a', optimizer.profile('a', column).profile)
 */
export class Optimizer {
  readonly settings: OptimizerSettings;
  /** What the passes have remarked on so far. */
  readonly notices: Notice[] = [];
  private readonly engine: AnyEngine;
  private readonly rewriters = new Map<string, RewritePass>();
  private readonly deciders = new Map<string, DecisionPass>();

  constructor(engine: AnyEngine, settings: OptimizerSettings) {
    this.engine = engine;
    this.settings = settings;
    const passes = new Map([...Object.entries(BUILT_IN_PASSES), ...engine.registry.passes] as [
      string,
      OptimizerPass,
    ][]);
    for (const name of settings.skip ?? []) checkChoice('A name in skip', name, [...passes.keys()]);
    for (const [name, pass] of passes) {
      if (settings.skip?.includes(name)) continue;
      if ('rewrite' in pass) this.rewriters.set(name, pass);
      else if (typeof pass.decide === 'function' && !pass.gather === !pass.merge) this.deciders.set(name, pass);
      else {
        const message = `Optimizer pass ${quote(name)} needs rewrite, or decide with both or neither of gather and merge.`;
        throw new BlockframeError('BAD_PLUGIN', message);
      }
    }
  }

  /** The names of the rewriting passes, in order. */
  get rewriteNames(): string[] {
    return [...this.rewriters.keys()];
  }

  /** Applies a dtype override, or else the rewriting passes other than the `barred` ones. */
  rewrite(
    name: string,
    input: Column,
    barred: readonly string[] = [],
  ): Pick<ColumnProfile, 'rewrites' | 'refusals'> & { column: Column } {
    const override = entryFor(this.settings.dtypes, name);
    const result = { column: input, rewrites: [] as string[], refusals: [] as string[] };
    if (override !== undefined)
      return { ...result, column: castColumn(input, resolveDtype(this.engine, override), name) };
    for (const [passName, pass] of this.rewriters) {
      const column = barred.includes(passName)
        ? undefined
        : pass.rewrite(result.column, { name, settings: this.settings });
      if (!column) result.refusals.push(passName);
      else if (column !== result.column) result.rewrites.push(passName);
      result.column = column ?? result.column;
    }
    return result;
  }

  /** Rewrites a column, or a chunk of one, and profiles the result. */
  profile(name: string, input: Column, barred: readonly string[] = []): ProfiledColumn {
    const { column: rewritten, rewrites, refusals } = this.rewrite(name, input, barred);
    const { column, profile: measured } = measureColumn(rewritten);
    const facts: Record<string, unknown> = {};
    const profile = {
      ...measured,
      source: rewritten === input ? measured.source : extentOf(input),
      rewrites,
      refusals,
      facts,
    };
    for (const [passName, pass] of this.deciders) {
      const gathered =
        profile.present > 0 ? pass.gather?.(column, { name, settings: this.settings, profile }) : undefined;
      if (gathered !== undefined) facts[passName] = gathered;
    }
    return { column, profile };
  }

  /** The profile of chunks end to end. They must have been read under one dtype, or as numbers. */
  merge(profiles: readonly ColumnProfile[]): ColumnProfile {
    return profiles.length === 1 ? profiles[0] : mergeProfiles(profiles, this.deciders);
  }

  /** The first pass that rewrote one chunk and refused another. The chunks must be profiled again with it barred. */
  disputedPass({ rewrites, refusals }: ColumnProfile): string | undefined {
    return this.rewriteNames.find((name) => rewrites.includes(name) && refusals.includes(name));
  }

  /** A chunk with its integers narrowed, for keeping until the plan is known. It conforms to the same result. */
  pack(name: string, { column, profile: { range, present } }: ProfiledColumn): Column {
    if (column.dtype !== 'int64' || column.custom || present === 0) return column;
    return castValues(column, narrowestInteger(range!.min, range!.max)!, name);
  }

  /** Runs the deciding passes. `before` is the column with no dictionary, since a profile does not tell its storage. */
  decide(name: string, profile: ColumnProfile): ColumnPlan {
    const { settings } = this;
    const override = entryFor(settings.dtypes, name);
    const rewrites = [...this.rewriters].filter(([pass]) => profile.rewrites.includes(pass));
    const steps: PlanStep[] = rewrites.map(([pass, { reason }]) => ({ pass, reason }));
    if (override !== undefined) steps.push({ pass: 'dtypes', reason: `The dtype is ${override}, as asked.` });
    const suggestions: string[] = [];
    const pinned = override !== undefined || profile.custom !== null;
    let target = plainTarget(profile);
    const bytesWith = (change: Partial<Target>): number => bytesAs({ ...target, ...change }, profile);
    for (const [pass, decider] of this.deciders) {
      const decision = decider.decide({ name, settings, profile, target, bytesWith }, profile.facts[pass]);
      if (decision?.suggestion) suggestions.push(decision.suggestion);
      if (decision?.notice) this.notices.push(decision.notice);
      if (!decision?.change || (pinned && decision.change.dtype)) continue;
      target = { ...target, ...decision.change };
      steps.push({ pass, reason: decision.reason ?? '' });
    }
    const { source } = profile;
    const dense = bytesAs(plainTarget({ ...source, categorical: false }), { ...profile, ...source });
    const sourceTarget = { ...plainTarget({ ...source, categorical: false }), sparse: plainBytes(source) < dense };
    const before = { dtype: source.dtype, storage: storageAs(sourceTarget, source), bytes: plainBytes(source) };
    const dtype = target.categorical ? 'category' : (profile.custom ?? target.dtype);
    const after = { dtype, storage: storageAs(target, profile), bytes: bytesWith({}) };
    return { name, before, after, bytesSaved: before.bytes - after.bytes, steps, suggestions, target };
  }
}
