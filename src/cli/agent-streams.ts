import type { RunReport } from '../agents/runtime/agent.ts';
import { withQuery } from '../api/client.ts';
import type { AgentLogLine, RunEvent } from '../core/events.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { printable } from '../core/text.ts';
import { agentPath } from './agent.ts';
import { type Connection, connect, loginName } from './connection.ts';
import { printJson, type SiteOptions, write } from './output.ts';

type LogOptions = SiteOptions & { limit: string; level: string; follow?: boolean; events?: boolean };

const isRefused = ({ verdict }: AuditRecord): boolean => verdict === 'rejected';

export async function showLogs(id: string, options: LogOptions): Promise<void> {
  const { limit, level, follow, events, json } = options;
  const daemon = connect(options);
  if (events) {
    for await (const event of await daemon.follow<RunEvent>(withQuery('/events', { agent: id }))) {
      await write(`${json ? JSON.stringify(event) : eventLine(event, daemon)}\n`);
    }
    return;
  }
  const path = `${agentPath(id)}/logs`;
  // The stream opens first, so that no line falls between the past and it.
  const stop = new AbortController();
  const live = follow && (await daemon.follow<AgentLogLine>(withQuery(path, { level }), undefined, stop.signal));
  const past = await daemon.get<AgentLogLine[]>(path, { limit, level }).catch((error) => {
    stop.abort();
    throw error;
  });
  if (json && !live) return printJson(past);
  const show = (line: AgentLogLine): Promise<void> => {
    const text = `${daemon.time(line.time)} ${line.level.toUpperCase().padEnd(5)} ${printable(line.message)}`;
    return write(`${json ? JSON.stringify(line) : text}\n`);
  };
  for (const line of past) await show(line);
  const shown = new Set(past.map((line) => JSON.stringify(line)));
  for await (const line of live || []) if (!shown.delete(JSON.stringify(line))) await show(line);
}

/** It exits 1 where the run fails, or the envelope refuses one of its proposals. */
export async function trigger(id: string, options: SiteOptions & { input?: { value: unknown } }): Promise<void> {
  const daemon = connect(options);
  const [path, body] = [`${agentPath(id)}/trigger`, { input: options.input?.value, user: loginName() }];
  let isGood = false;
  if (options.json) {
    const report = await daemon.post<RunReport>(path, body);
    printJson(report);
    isGood = report.status === 'succeeded' && !report.records.some(isRefused);
  } else {
    for await (const event of await daemon.follow<RunEvent>(path, { ...body, stream: true })) {
      await write(`${eventLine(event, daemon)}\n`);
      if (event.type === 'final_answer') isGood = true;
      if (event.type === 'verdict' && isRefused(event.data as AuditRecord)) isGood = false;
    }
  }
  if (!isGood) process.exitCode = 1;
}

function eventLine({ time, type, content }: RunEvent, daemon: Connection): string {
  return `${daemon.time(time)} ${type.padEnd(14)} ${printable(content)}`;
}
