import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { printable } from '../core/text.ts';

const STATUS_EVERY_MS = 5000;

type Notify = (options: { ready?: boolean; status: string }) => Promise<unknown>;

export type Supervised = {
  /** One line for `systemctl status`. */
  summary(): string;
  /** Whether work has moved since the last call. */
  hasMoved(): boolean;
};

/** Tells systemd READY, then STATUS on a change, and WATCHDOG only while work moves. Outside systemd it does nothing. */
export async function reportToSystemd(daemon: Supervised, log: Log): Promise<{ stopping(): Promise<void> }> {
  if (!process.env.NOTIFY_SOCKET) return { stopping: async () => undefined };
  const notify = createRequire(import.meta.url)('systemd-notify') as Notify;
  // The library has no option for any other message.
  const send = (message: string): Promise<unknown> => promisify(execFile)('systemd-notify', [message]);
  let lastProblem = '';
  const complain = (error: unknown): void => {
    if (messageOf(error) !== lastProblem) log.error(`cannot notify systemd: ${messageOf(error)}`);
    lastProblem = messageOf(error);
  };

  // A newline would start a message of its own, and the summary may hold a device's words.
  let status = printable(daemon.summary());
  await notify({ ready: true, status }).catch(complain);
  const timers = [
    setInterval(() => {
      const before = status;
      status = printable(daemon.summary());
      if (status !== before) notify({ status }).catch(complain);
    }, STATUS_EVERY_MS),
  ];
  const watchdogMs = Number(process.env.WATCHDOG_USEC) / 1000;
  if (watchdogMs > 0) {
    timers.push(setInterval(() => daemon.hasMoved() && send('WATCHDOG=1').catch(complain), watchdogMs / 4));
  }
  return {
    async stopping() {
      for (const timer of timers) clearInterval(timer);
      await send('STOPPING=1').catch(complain);
    },
  };
}
