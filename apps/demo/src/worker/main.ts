import { CALLS } from './calls.ts';
import { failureOf } from './protocol.ts';
import type { Progress, Reply, Request } from './protocol.ts';

const reply = (message: Reply): void => postMessage(message);

async function answer({ id, name, input }: Request): Promise<void> {
  try {
    const value = await CALLS[name](input as never, (progress: Progress) => reply({ id, progress }));
    reply({ id, value });
  } catch (error) {
    reply({ id, failure: failureOf(error) });
  }
}

// One at a time, so that no call sees another's half-made table.
let queue = Promise.resolve();
addEventListener('message', ({ data }: MessageEvent<Request>) => void (queue = queue.then(() => answer(data))));
