import { messageOf } from '../../core/errors.ts';
import { asTypedFor } from '../../core/point.ts';
import { goodValue } from '../../core/sample.ts';
import { isOpen } from '../../core/schedule.ts';
import { describeCondition, passes } from '../../safety/conditions.ts';
import type { RunReport } from '../runtime/agent.ts';
import { budget } from '../runtime/budget.ts';
import { describeVerdict } from '../runtime/messages.ts';
import type { TeamConfig } from './config.ts';
import type { Errand } from './errand.ts';

/** What a member's run came to. `answer` says why, where it failed or never began. */
export type RunSummary = {
  agent: string;
  run_id: string | null;
  status: RunReport['status'];
  answer: string;
  steps: number;
  tools: string[];
  changes: string[];
};

/** Why a member's guard keeps it from being asked. A point with no fresh reading does. */
export function barrier({ context, site, say }: Errand, { guards }: TeamConfig, agent: string): string | undefined {
  const guard = Object.hasOwn(guards, agent) ? guards[agent] : undefined;
  if (!guard) return undefined;
  const { snapshot } = context;
  const schedule = site.schedules.get(guard.schedule ?? '');
  const value = schedule ? isOpen(schedule, site.timezone, snapshot.now.wall) : goodValue(snapshot, guard.point ?? '');
  const rule = say.guarded(agent, describeCondition(guard));
  if (value === undefined) return rule + say.unread(guard.point ?? '');
  const is = asTypedFor({ type: typeof value as 'number' | 'boolean' | 'string' }, guard.is ?? true);
  return passes({ ...guard, is }, value) ? undefined : rule;
}

/** The member gets the request word for word, so nothing that a model or a tool wrote can pass for one. */
export async function handOver(errand: Errand, config: TeamConfig, agent: string, reserve = 0): Promise<RunSummary> {
  const { context, request, conversation, say } = errand;
  const share = budget(Infinity, errand.budget, reserve);
  const tools: string[] = [];
  const refusal = (error: string): RunReport => ({ run_id: '', status: 'failed', error });
  const barred = barrier(errand, config, agent);
  context.emit('parse', say.handing(agent), { tool: agent, input: request });
  const report = barred
    ? refusal(barred)
    : await context.team
        .run(agent, {
          input: request,
          handOver: { budget: share, conversation },
          onEvent({ type, agent_name, data }) {
            const { tool } = (data ?? {}) as { tool?: unknown };
            if (type === 'parse' && agent_name === agent && typeof tool === 'string') tools.push(tool);
          },
        })
        .catch((error) => refusal(messageOf(error)));
  context.signal.throwIfAborted();
  const hasSucceeded = report.status === 'succeeded';
  const summary = {
    agent,
    run_id: report.run_id || null,
    status: report.status,
    steps: share.spent(),
    tools,
    answer: hasSucceeded ? report.answer : say.failed(agent, report.error),
    changes: hasSucceeded ? report.records.map((record) => describeVerdict(record, context.language)) : [],
  };
  const told = hasSucceeded ? say.answered(agent, summary.steps, summary.answer) : summary.answer;
  context.emit('execution_logs', told, { tool: agent, output: summary });
  return summary;
}

/** Code says what was changed, after the model's words, which may claim anything. */
export function withChanges(answer: string, lines: string[], isOrder: boolean, { say }: Errand): string {
  return [answer, ...(lines.length === 0 && isOrder ? [say.unchanged] : lines)].join(' ');
}

export function changesOf(runs: RunSummary[]): string[] {
  return runs.flatMap(({ agent, changes }) => changes.map((change) => `[${agent}: ${change}]`));
}
