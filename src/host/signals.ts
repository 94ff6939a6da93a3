import { isatty } from 'node:tty';

/** Resolves on the first request to stop. Later ones are ignored, so that a second Ctrl-C cuts no fallback short. */
export function stopSignal(onHangUp?: () => void): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT'] as const) process.on(signal, resolve);
    // A dropped SSH connection sends SIGHUP too. A daemon that has lost its terminal stops, with its fallbacks.
    const hadTerminal = isatty(2);
    process.on('SIGHUP', (signal) => (onHangUp && isatty(2) === hadTerminal ? onHangUp() : resolve(signal)));
  });
}
