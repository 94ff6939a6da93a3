import type { z } from 'zod';
import type { RunReport } from '../agents/runtime/agent.ts';
import { client } from '../api/client.ts';
import { locateSite, socketPath } from '../config/location.ts';
import { Failure, messageOf } from '../core/errors.ts';
import type { RunEvent } from '../core/events.ts';
import { parseExactly } from '../core/parse.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { Attachment, keepFollowing } from './attachment.ts';
import type { Agent } from './definitions.ts';

export type ConnectOptions = {
  /** The site file. The default is `$GRIDWARDEN_CONFIG`, then `/etc/gridwarden/site.yaml`. */
  config?: string;
  agents?: Agent[];
  /** Hears the events of every agent's runs. */
  onEvent?(event: RunEvent): void;
};

/** `result` is what `run` returned, after a trip through JSON. `records` are the verdicts on its proposals. */
type Finished<Result> = { run_id: string; result: Result; records: AuditRecord[] };

/** `run` and `result` reject where the run fails. */
export type Site = {
  /** Runs an agent now: one of this program's, or by its id any of the daemon's. */
  run<State extends object, Input extends z.ZodType, Result>(
    agent: Agent<State, Input, Result> | string,
    input?: z.input<Input>,
    options?: { signal?: AbortSignal },
  ): Promise<Finished<Result>>;
  /** The agent's newest run that has not been asked for yet, or else its next. */
  result<State extends object, Input extends z.ZodType, Result>(
    agent: Agent<State, Input, Result>,
  ): Promise<Finished<Result>>;
  /** Takes the agents away, and stops a daemon that this program started. */
  close(): Promise<void>;
};

/** Runs agents in this process, against the running daemon of a site. */
export async function connect(options: ConnectOptions = {}): Promise<Site> {
  return connectTo(locateSite(options.config).dataDir, options);
}

export async function connectTo(dataDir: string, { agents = [], onEvent }: ConnectOptions): Promise<Site> {
  const daemon = client(socketPath(dataDir));
  const attached = new Map<string, Attachment>();
  const closed = new AbortController();
  async function close(): Promise<void> {
    await Promise.all([...attached.values()].map((attachment) => attachment.close()));
    closed.abort();
  }
  function hear(event: RunEvent): void {
    try {
      onEvent?.(event);
    } catch (error) {
      console.error(`gridwarden: onEvent failed: ${messageOf(error)}`);
    }
  }
  try {
    const { signal } = closed;
    await daemon.get('/agents');
    const events = (): Promise<AsyncIterable<RunEvent>> => daemon.follow('/events', undefined, signal);
    if (onEvent) await keepFollowing(events, hear, { signal, onLoss: () => undefined });
    for (const agent of agents) {
      const attachment = new Attachment(agent, daemon);
      await attachment.open();
      attached.set(agent.id, attachment);
    }
  } catch (error) {
    await close();
    throw error;
  }
  return {
    async run(agent, input, { signal } = {}) {
      const id = typeof agent === 'string' ? agent : agent.id;
      if (typeof agent !== 'string' && agent.input) parseExactly(agent.input, input, `${id} cannot take this input: `);
      const asking = daemon.post<RunReport>(`/agents/${encodeURIComponent(id)}/trigger`, { input }, signal);
      return finished(id, await asking.catch((error) => Promise.reject(signal?.aborted ? signal.reason : error)));
    },
    async result({ id }) {
      const attachment = attached.get(id);
      if (!attachment) throw new Failure(`${id} is not among this program's "agents"`);
      return finished(id, await attachment.report());
    },
    close,
  };
}

function finished<Result>(id: string, report: RunReport): Finished<Result> {
  if (report.status === 'failed') throw new Failure(`the run of ${id} failed: ${report.error}`);
  return { run_id: report.run_id, result: report.result as Result, records: report.records };
}
