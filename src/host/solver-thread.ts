// A solver thread: long numerics must not have the control cycle's.
import { parentPort } from 'node:worker_threads';
import { Failure, InvalidInput } from '../core/errors.ts';

/** `module` is always one of the product's own. */
export type Request = { module: string; name: string; args: unknown[] };
export type Reply = { result: unknown } | { failure: string; isInvalid?: boolean };

async function answer({ module, name, args }: Request): Promise<Reply> {
  try {
    return { result: await (await import(module))[name](...args) };
  } catch (error) {
    // Any other throw ends the thread, as it should: after one from WebAssembly, its memory cannot be trusted.
    if (!(error instanceof Failure)) throw error;
    return { failure: error.message, isInvalid: error instanceof InvalidInput };
  }
}

parentPort?.on('message', async (request: Request) => parentPort?.postMessage(await answer(request)));
