import type { PrepareProgress } from '../prepare/options.ts';
import { count } from './table.ts';

export interface ProgressBar {
  update(progress: Pick<PrepareProgress, 'fraction' | 'rows'> & { stage: keyof typeof STAGES }): void;
  /** Clears the line. The next update draws it again. */
  clear(): void;
}

const STAGES = { read: 'Reading', write: 'Writing', map: 'Mapping', reduce: 'Reducing' };
const STEPS = 1000;

/** A bar on stderr, if that is a terminal. */
export async function progressBar(): Promise<ProgressBar | undefined> {
  if (!process.stderr.isTTY) return undefined;
  const { Presets, SingleBar } = (await import('cli-progress')).default;
  const bar = new SingleBar(
    {
      clearOnComplete: true,
      barsize: 30,
      // Otherwise it turns the terminal's wrapping off, and a kill would leave it so.
      linewrap: true,
      gracefulExit: false,
      format: (
        { barCompleteString = '', barIncompleteString = '' },
        { progress },
        { stage, rows, known }: Record<string, string>,
      ) => {
        const filled = Math.round(30 * progress);
        const drawn = `${barCompleteString.slice(0, filled)}${barIncompleteString.slice(filled)} ${Math.floor(100 * progress)}%  `;
        return `${stage} ${known ? drawn : ''}${rows}`;
      },
    },
    Presets.shades_classic,
  );
  return {
    update({ stage, fraction, rows }) {
      const payload = {
        stage: STAGES[stage],
        rows: Number.isNaN(rows) ? '' : `${count(rows)} rows`,
        known: !Number.isNaN(fraction),
      };
      if (bar.isActive) bar.update(STEPS * fraction || 0, payload);
      else bar.start(STEPS, STEPS * fraction || 0, payload);
    },
    clear: () => bar.stop(),
  };
}
