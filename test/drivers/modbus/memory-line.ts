import { vi } from 'vitest';
import { rightReply } from './rtu-server.ts';

const { setImmediate: realTurn } = globalThis;

/**
 * A serial line in memory and on fake timers, for a test file that mocks `serialWire` with `current.line.wire`. Its units hold what
 * those of the RTU server do. `respond(request)` may be replaced, and each function in `faults` takes over one request.
 * Both give `[[delayMs, bytes], …]`.
 */
export function startMemoryLine(context) {
  vi.useFakeTimers();
  context.onTestFinished(() => void vi.useRealTimers());
  const line = { faults: [], requests: [], registers: new Map(), silentUnits: [] };
  line.respond = ({ unit, reply }) => (line.silentUnits.includes(unit) ? [] : [[5, reply]]);
  let receiver;
  line.wire = {
    name: '/dev/ttyRS485',
    canBeHalfOpen: false,
    isOpen: () => receiver !== undefined,
    async open(_, opener) {
      receiver = opener;
    },
    close() {
      receiver = undefined;
    },
    write(sent) {
      const request = { ...rightReply(sent, line.registers), at: performance.now() };
      line.requests.push(request);
      for (const [delayMs, bytes] of (line.faults.shift() ?? line.respond)(request)) {
        setTimeout(() => receiver?.data(bytes), delayMs);
      }
    },
  };
  current.line = line;
  return line;
}

export const current = {};

/** Moves the fake clock from timer to timer until the promise has settled. */
export async function settled(promise) {
  let isDone = false;
  const done = () => {
    isDone = true;
  };
  promise.then(done, done);
  for (;;) {
    await new Promise(realTurn);
    if (isDone) return promise;
    vi.advanceTimersToNextTimer();
  }
}

export const elapse = (ms) => settled(new Promise((resolve) => setTimeout(resolve, ms)));
