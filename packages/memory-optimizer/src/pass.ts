import type { Notice } from '@blockframe/core';
import type { Column } from '@blockframe/core/kit';
import type { OptimizerSettings } from './options.ts';
import type { ColumnProfile } from './profile/profile.ts';
import type { Target } from './target.ts';

export interface PassContext {
  /** The column's name. */
  readonly name: string;
  readonly settings: OptimizerSettings;
}

/**
 * A pass that reads values anew, one by one, as text becomes dates. It is kept only if it takes every chunk of
 * the column. Rewriting passes run first, in the order in which they were registered.
 * @example const lower: RewritePass = { reason: 'Case is noise.', rewrite: (column) => toLowerCase(column) };
 */
export interface RewritePass {
  /** What the plan says when the pass has changed a column. */
  readonly reason: string;
  /** A new column; the same one if there is nothing to do; or undefined if some value cannot be rewritten. */
  rewrite(column: Column, context: PassContext): Column | undefined;
}

export interface DecisionContext extends PassContext {
  readonly profile: ColumnProfile;
  /** What the earlier passes have settled on. */
  readonly target: Target;
  /** The bytes that the column would take with these changes to the target. */
  bytesWith(change: Partial<Target>): number;
}

export interface Decision {
  readonly change?: Partial<Target>;
  /** Why the change is made. */
  readonly reason?: string;
  /** Something that the user could ask for, and that is not done unasked. */
  readonly suggestion?: string;
  readonly notice?: Notice;
}

/**
 * A pass that chooses how a column is held, from its profile and from facts of its own. Facts are plain data,
 * gathered for each chunk that has values; merging them must not depend on where the chunks were cut.
 * @example const plain: DecisionPass = { decide: () => ({ change: { dictionary: false }, reason: 'Scans come first.' }) };
 */
export interface DecisionPass<Facts = unknown> {
  gather?(column: Column, context: PassContext & { readonly profile: ColumnProfile }): Facts | undefined;
  merge?(facts: readonly Facts[]): Facts;
  decide(context: DecisionContext, facts: Facts | undefined): Decision | undefined;
}

/**
 * What a plugin registers under `passes`.
 * @example createEngine(memoryOptimizer(), { name: 'mine', passes: { lower } })
 */
export type OptimizerPass<Facts = unknown> = RewritePass | DecisionPass<Facts>;
