let sharing = false;

/** From now on, functions made by `shared` remember their results. */
export function shareInputs(): void {
  sharing = true;
}

const identities = new WeakMap<object, number>();
let serial = 0;

/** A number that no other object has. */
export function identityOf(object: object): number {
  if (!identities.has(object)) identities.set(object, ++serial);
  return identities.get(object)!;
}

/** Arrays count by identity, since they may be long, and options by their contents. */
const keyOf = (args: unknown[]): string =>
  JSON.stringify(args, (_, value: unknown) =>
    value !== args && typeof value === 'object' && value && Object.getPrototypeOf(value) !== Object.prototype
      ? `#${identityOf(value)}`
      : value,
  );

/** `make`, which in a sweep gives the same result for the same arguments while they are among the last `kept`. */
export function shared<Args extends unknown[], Made>(
  kept: number,
  make: (...args: Args) => Made,
): (...args: Args) => Made {
  const recent = new Map<string, Made>();
  return (...args) => {
    if (!sharing) return make(...args);
    const key = keyOf(args);
    const made = recent.get(key) ?? make(...args);
    recent.delete(key);
    recent.set(key, made);
    if (recent.size > kept) recent.delete(recent.keys().next().value!);
    return made;
  };
}
