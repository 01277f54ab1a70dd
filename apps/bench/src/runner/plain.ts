import * as bundle from 'blockframe';
import { agree } from '../digest.ts';
import type { Effort, PlainTiming, Timing } from '../protocol.ts';
import type { Prepared, Workload } from '../workload.ts';
import { time } from './timing.ts';

type Functions = Record<string, (...args: unknown[]) => unknown>;

interface MethodCall {
  receiver: Functions;
  name: string;
  args: unknown[];
}

const exported = bundle as unknown as Functions;

/** Runs a workload once, and notes the last method of a Series or DataFrame that it calls itself. */
export async function lastMethodCall(call: Prepared): Promise<MethodCall | undefined> {
  const { Series, Frame } = bundle.engine.makers;
  const methods = [Series.prototype as Functions, Frame.prototype as Functions].flatMap((prototype) =>
    Object.getOwnPropertyNames(prototype)
      .filter((name) => name in exported && name !== 'constructor')
      .map((name) => ({ prototype, name, method: Object.getOwnPropertyDescriptor(prototype, name)!.value as unknown }))
      .filter(({ method }) => typeof method === 'function'),
  ) as { prototype: Functions; name: string; method: Functions[string] }[];
  let last: MethodCall | undefined;
  let depth = 0;
  for (const { prototype, name, method } of methods) {
    prototype[name] = function (this: Functions, ...args) {
      if (depth++ === 0) last = { receiver: this, name, args };
      const result = method.apply(this, args);
      depth--;
      return result;
    };
  }
  let answer: unknown;
  try {
    answer = call();
  } finally {
    for (const { prototype, name, method } of methods) prototype[name] = method;
  }
  await answer;
  return last;
}

/** Times that one call again in both forms: as the method, and as the exported function of the same name. */
export async function timePlain(
  call: Prepared,
  compare: Workload['compare'],
  request: { rows: number; effort: Effort },
): Promise<PlainTiming | undefined> {
  const last = await lastMethodCall(call);
  if (!last) return undefined;
  const { receiver, name, args } = last;
  const timeOf = (form: Prepared): Promise<Timing> => time(() => form, compare, request);
  const asMethod = receiver[name].bind(receiver, ...args);
  const asFunction = exported[name].bind(null, receiver, ...args);
  // Both forms run the same code, so the first would pay for warming it up, if they did not take turns.
  const [method, plain] = [await timeOf(asMethod), await timeOf(asFunction)];
  const ms = Math.min(plain.ms, (await timeOf(asFunction)).ms);
  const methodMs = Math.min(method.ms, (await timeOf(asMethod)).ms);
  return { name, methodMs, ms, agrees: agree(method.digest, plain.digest, compare) };
}
