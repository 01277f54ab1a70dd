import { entryFor } from '../options.ts';
import type { DecisionContext, DecisionPass } from '../pass.ts';
import { measureDistinct } from '../profile/distinct.ts';

/** Arithmetic on coded numbers costs a look-up, so their dictionary has to save this share of the bytes. */
const WORTH_CODING = 0.25;

function describeDistinct({ profile }: DecisionContext): string {
  const { count } = measureDistinct(profile.distinct!);
  const about = profile.distinct!.level > 0 ? 'About ' : '';
  return `${about}${count} distinct ${count === 1 ? 'value' : 'values'} among ${profile.present}.`;
}

/** Text that repeats becomes a category. */
export const categories: DecisionPass = {
  decide(context) {
    const { name, profile, target, settings, bytesWith } = context;
    if (target.dtype !== 'string' || target.categorical || profile.present === 0) return undefined;
    const { categoryRatio } = settings;
    const pays =
      categoryRatio === undefined
        ? bytesWith({ dictionary: true }) < bytesWith({})
        : measureDistinct(profile.distinct!).count <= categoryRatio * profile.present;
    const categorical = !profile.custom && entryFor(settings.dtypes, name) === undefined;
    return pays ? { change: { dictionary: true, categorical }, reason: describeDistinct(context) } : undefined;
  },
};

/** Other values that repeat, `json` among them, are stored once each. The dtype stays. */
export const repeats: DecisionPass = {
  decide(context) {
    const { profile, target, bytesWith } = context;
    if (target.dtype === 'string' || target.dictionary || !profile.distinct) return undefined;
    const share = target.dtype === 'json' || profile.coded ? 1 : 1 - WORTH_CODING;
    const pays = bytesWith({ dictionary: true }) < share * Math.min(bytesWith({}), bytesWith({ sparse: true }));
    return pays ? { change: { dictionary: true }, reason: describeDistinct(context) } : undefined;
  },
};

/** Gaps are left out where that is smaller than a NaN for each. */
export const sparse: DecisionPass = {
  decide({ profile: { rows, present }, target, bytesWith }) {
    if (present === rows || target.fill !== null || bytesWith({ sparse: true }) > bytesWith({})) return undefined;
    return { change: { sparse: true }, reason: `${rows - present} of ${rows} rows are gaps, which are not stored.` };
  },
};
