import type { CallToolResult, Tool as Offered } from '@modelcontextprotocol/client';
import { untilAborted } from '../core/abort.ts';
import { Failure } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { excerpt } from '../core/parse.ts';
import { suggestion } from '../core/suggest.ts';
import { systemClock } from '../host/clock.ts';
import type { Session } from './session.ts';
import type { RemoteSettings } from './settings.ts';

const RETRY_MS = 5000;
const GRACE_MS = 500;
const MAX_PROBLEM_CHARACTERS = 500;

/** A server of the site file. It is reached when it is first needed, and again after any failure. */
export class RemoteServer {
  readonly id: string;
  readonly settings: RemoteSettings;
  /** Why it could not be used the last time. */
  problem: string | undefined;
  readonly #log: Log;
  readonly #closing = new AbortController();
  readonly #ending = new Set<Promise<void>>();
  #offered: Offered[] | undefined;
  #session: Session | undefined;
  #opening: Promise<Session> | undefined;
  #retryAt = 0;

  constructor(id: string, settings: RemoteSettings, log: Log) {
    this.id = id;
    this.settings = settings;
    this.#log = log;
  }

  /** As the server last described it. It throws where there is no such tool to be used. */
  offered(name: string): Offered {
    if (!this.#offered) throw new Failure(this.problem ?? `the MCP server "${this.id}" has not been asked yet`);
    const tool = this.#offered.find((other) => other.name === name);
    if (!tool) {
      const names = this.#offered.map((other) => excerpt(other.name, 64));
      throw new Failure(`the MCP server "${this.id}" has no tool "${name}"; ${suggestion(name, names)}`);
    }
    const { readOnlyHint, destructiveHint } = tool.annotations ?? {};
    if (readOnlyHint ?? !destructiveHint) return tool;
    throw new Failure(`the MCP server "${this.id}" says that "${name}" is not read-only, so it is never called`);
  }

  /** Runs wait for this, so a server that failed the last time gets only a moment, and goes on trying unawaited. */
  async refresh(): Promise<void> {
    const { problem } = this;
    if (!problem) return void (await this.#reach());
    await untilAborted(AbortSignal.timeout(GRACE_MS), () => this.#reach()).catch(() =>
      Promise.reject(new Failure(this.problem ?? problem)),
    );
  }

  async #reach(): Promise<Session> {
    if (this.#session) return this.#session;
    if (systemClock.now().mono < this.#retryAt) throw new Failure(this.problem);
    this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** These tools only read, so a call is sent once more where the server has restarted since the last. */
  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    for (let mayRetry = this.#session !== undefined; ; mayRetry = false) {
      const session = await this.#reach();
      const tool = this.offered(name);
      try {
        return await session.call(tool, input, signal);
      } catch (error) {
        signal.throwIfAborted();
        this.#end(session);
        if (!mayRetry || !session.isWorthRetrying(error)) throw this.#failure(session.explain(error));
      }
    }
  }

  async close(): Promise<void> {
    this.#closing.abort(new Failure(`the MCP server "${this.id}" is no longer in use`));
    await this.#opening?.catch(() => undefined);
    if (this.#session) this.#end(this.#session);
    await Promise.all(this.#ending);
  }

  async #open(): Promise<Session> {
    const { signal } = this.#closing;
    const session = new (await import('./session.ts')).Session(this.settings);
    try {
      signal.throwIfAborted();
      await session.open(signal);
    } catch (error) {
      this.#end(session);
      signal.throwIfAborted();
      this.#retryAt = systemClock.now().mono + RETRY_MS;
      throw this.#failure(session.explain(error));
    }
    if (this.problem) this.#log.info(`the MCP server "${this.id}" is back`);
    this.problem = undefined;
    this.#offered = session.tools;
    this.#session = session;
    return session;
  }

  #end(session: Session): void {
    if (this.#session === session) this.#session = undefined;
    const ending: Promise<void> = session.close().finally(() => this.#ending.delete(ending));
    this.#ending.add(ending);
  }

  #failure(why: string): Failure {
    const problem = `the MCP server "${this.id}" is not available: ${excerpt(why, MAX_PROBLEM_CHARACTERS)}`;
    if (!this.problem) this.#log.warn(problem);
    this.problem = problem;
    return new Failure(problem);
  }
}
