let refused = false;
let generated = 0;

/**
 * Compiles `new Function(...parameters, body)`, or returns undefined where code generation is forbidden, so
 * that the caller takes its plain loop. Put names into `body` through `literal` or `propertyKey` alone.
 */
export function generate<F>(parameters: readonly string[], body: string): F | undefined {
  if (refused) return undefined;
  try {
    // The serial number stops V8 from sharing type feedback between equal sources.
    return new Function(...parameters, `'use strict';${body}\n//${generated++}`) as F;
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    refused = true;
    return undefined;
  }
}

/** Text as a JavaScript string literal. */
export const literal = (text: string): string => JSON.stringify(text);

/** A key of an object literal. A plain `__proto__` key would set the prototype. */
export const propertyKey = (name: string): string => (name === '__proto__' ? `[${literal(name)}]` : literal(name));

/** A copy of a function that uses nothing outside itself, with type feedback of its own. */
export function copyOfLoop<F extends (...args: never[]) => unknown>(loop: F): F {
  return generate<() => F>([], `return ${loop.toString()}`)?.() ?? loop;
}

const WORTH_A_COPY = 1024;

/**
 * Keeps one copy of `loop` for each mix of typed array types and string arguments that it is called with.
 * V8 slows a loop several times over once it has seen many array types. `loop` must use nothing outside
 * itself: no import, module constant or inner named function.
 * @example const total = perArrayType((a: NumberArray) => { let s = 0; for (const v of a) s += v; return s; });
 */
export function perArrayType<F extends (...args: never[]) => unknown>(loop: F): F {
  const copies = new Map<string, F>();
  return ((...args: never[]) => {
    let long = false;
    for (const arg of args as unknown[]) long ||= ArrayBuffer.isView(arg) && (arg as Uint8Array).length >= WORTH_A_COPY;
    if (!long) return loop(...args);
    let key = '';
    for (const arg of args as unknown[]) {
      key += ArrayBuffer.isView(arg) ? (arg as Uint8Array)[Symbol.toStringTag] : typeof arg === 'string' ? arg : ',';
    }
    let copy = copies.get(key);
    if (!copy) copies.set(key, (copy = copyOfLoop(loop)));
    return copy(...args);
  }) as F;
}
