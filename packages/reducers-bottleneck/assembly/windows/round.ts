// A round is the stretch of rows that the next kernel works on.

/** The doubles at which windows end. One more window of values, or of gaps, lies before them. */
export let data: usize = 0;
export let end: usize = 0;
/** The distance from a value to its result. */
export let toResult: usize = 0;
export let work: usize = 0;
export let rowsInWindow: usize = 0;
/** A window with fewer values gives NaN. */
export let least = 0;
export let ddof: f64 = 0;

export function startRound(
  values: usize,
  results: usize,
  room: usize,
  rows: usize,
  window: usize,
  minCount: i32,
  degreesLost: f64,
): void {
  data = values;
  end = values + (rows << 3);
  toResult = results - values;
  work = room;
  rowsInWindow = window;
  least = minCount;
  ddof = degreesLost;
}
