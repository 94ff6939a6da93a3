import { type ChildProcess, fork } from 'node:child_process';
import { formatDuration, MINUTE } from '../core/duration.ts';
import { messageOf } from '../core/errors.ts';
import type { Turn } from '../core/model.ts';
import { siblingModule } from '../core/sibling.ts';
import { watchMemory } from './memory-bound.ts';
import type { Order, Progress, Reply, Report } from './protocol.ts';

/** Generous, since a gateway may have to read gigabytes from an SD card. */
const LOAD_LIMIT_MS = 5 * MINUTE;

export type ChildSettings = { file: string; threads: number; timeoutMs: number; promptFolder?: string };

/** None is called before `startChild` returns, or after `failed` or `kill`. */
export type ChildEvents = {
  loaded(pid: number | undefined): void;
  progressed(progress: Progress): void;
  replied(reply: Reply): void;
  /** The process has died, or has been killed. */
  failed(why: string, tooSlow: boolean): void;
  printed(text: string): void;
};

/** Ask only once it has loaded, and one turn at a time. `kill` settles when the process is gone. */
export type Child = { ask(turn: Turn): void; stop(): void; kill(): Promise<void> };

/** One life of the model process, which ends at its first fault. */
export function startChild(settings: ChildSettings, events: ChildEvents): Child {
  const { file, threads, timeoutMs, promptFolder = '' } = settings;
  const { promise: gone, resolve: markGone } = Promise.withResolvers<void>();
  let ended = false;
  let limit = setTimeout(fail, LOAD_LIMIT_MS, `not loaded within ${formatDuration(LOAD_LIMIT_MS)}`);
  let child: ChildProcess | undefined;

  function kill(): Promise<void> {
    ended = true;
    clearTimeout(limit);
    // Nothing gentler reaches a process that is stopped, or inside a native call.
    if (child?.pid === undefined) markGone();
    else child.kill('SIGKILL');
    return gone;
  }

  function fail(why: string, tooSlow = false): void {
    if (ended) return;
    void kill();
    events.failed(why.replace(/\s+/g, ' ').trim(), tooSlow);
  }

  function failToStart(error: unknown): void {
    fail(`the model process could not be started: ${messageOf(error)}`);
  }

  function receive(report: Report): void {
    if (ended) return;
    if (report.kind === 'reading' || report.kind === 'text') {
      // Kept messages are read once, and a process that was killed for that would never get through them.
      if (report.kind === 'reading') limit.refresh();
      events.progressed(report);
      return;
    }
    clearTimeout(limit);
    if (report.kind === 'loaded') events.loaded(child?.pid);
    else if (report.kind === 'failed') fail(report.why);
    else events.replied(report);
  }

  try {
    child = fork(siblingModule(import.meta.url, 'model-process'), [file, String(threads), promptFolder], {
      execArgv: [],
      env: { ...process.env, NOTIFY_SOCKET: undefined },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    child.on('error', failToStart);
    child.on('message', receive);
    void gone.then(watchMemory(child.pid, file, fail));
    child.on('exit', (code, signal) => {
      markGone();
      fail(`the model process died (${signal ?? `exit code ${code}`})`);
    });
    child.stderr?.setEncoding('utf8').on('data', (text: string) => ended || events.printed(text.trim()));
  } catch (error) {
    // fork throws some errors, such as ENOMEM, and emits the others.
    queueMicrotask(() => failToStart(error));
  }

  /** A send fails only to a dead process, whose exit says more. */
  function send(order: Order): void {
    child?.send(order, () => {});
  }

  return {
    ask(turn: Turn): void {
      limit = setTimeout(fail, timeoutMs, `no answer within ${formatDuration(timeoutMs)}`, true);
      send({ kind: 'turn', turn });
    },
    stop: () => send({ kind: 'stop' }),
    kill,
  };
}
