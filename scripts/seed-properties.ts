import fc from 'fast-check';

// Fixed, so that a failure repeats. `SEED=7 npm test` explores other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
