/** Keeps the `limit` most recently used entries, so that a program that makes callbacks forever does not leak. */
export function boundedCache<V>(limit: number): (key: string, make: () => V) => V {
  const entries = new Map<string, V>();
  return (key, make) => {
    const value = entries.has(key) ? (entries.get(key) as V) : make();
    entries.delete(key);
    entries.set(key, value);
    if (entries.size > limit) entries.delete(entries.keys().next().value!);
    return value;
  };
}
