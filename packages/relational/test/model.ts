export const isGap = (value: unknown) => value === null || Number.isNaN(value);
export const range = (length: number) => Array.from({ length }, (_, i) => i);

/** The order of two values of one kind, gaps last. */
export function compare(a: unknown, b: unknown) {
  if (isGap(a) || isGap(b)) return +isGap(a) - +isGap(b);
  if (typeof a === 'string') return Buffer.compare(Buffer.from(a), Buffer.from(b as string));
  return a! < b! ? -1 : +(a! > b!);
}

export const compareRows = (keys: unknown[][], a: number, b: number) =>
  keys.reduce((sign, key) => sign || compare(key[a], key[b]), 0);

/** The rows of each group. */
export function groupsOf(keys: unknown[][], { sort = true, dropna = true } = {}) {
  const groups: number[][] = [];
  for (const row of range(keys[0].length)) {
    if (dropna && keys.some((key) => isGap(key[row]))) continue;
    const group = groups.find(([first]) => compareRows(keys, first, row) === 0);
    if (group) group.push(row);
    else groups.push([row]);
  }
  return sort ? groups.sort(([a], [b]) => compareRows(keys, a, b)) : groups;
}

export const total = (values: unknown[]) => values.reduce<number>((sum, value) => sum + ((value as number) || 0), 0);
