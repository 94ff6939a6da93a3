import type { VNode } from 'preact';
import type { RunReport } from '../../agents/runtime/agent.ts';
import type { AgentView } from '../../api/views.ts';
import { formatDuration } from '../../core/duration.ts';
import type { ToolCall } from '../../tools/registry.ts';
import { Action, type Notice } from './action.tsx';
import { AgentLog } from './agent-log.tsx';
import { post, remove, url } from './api.ts';
import { Ask } from './ask.tsx';
import { count } from './format.ts';
import { Badge, Card, Link, Loaded, Table, type Tone } from './parts.tsx';
import { usePoll } from './poll.ts';
import { fateOf } from './requests.tsx';
import { useSite } from './site.ts';

const TONES: Partial<Record<AgentView['status'], Tone>> = {
  ready: 'good',
  running: 'info',
  paused: 'warn',
  error: 'bad',
};

export function Agents(): VNode {
  const { agents, distance } = useSite();
  return (
    <>
      <Card title="Agents">
        <Table
          stacked
          rows={agents}
          keyOf={({ agent_id }) => agent_id}
          empty="This site has no agents."
          columns={[
            [
              'Agent',
              ({ agent_id, type, description }) => (
                <span title={description}>
                  <strong>{agent_id}</strong> <span class="muted">{type}</span>
                </span>
              ),
            ],
            [
              'State',
              ({ status, problem }) => (
                <>
                  <Badge tone={TONES[status]}>{status}</Badge> {problem}
                </>
              ),
            ],
            ['Runs', ({ runs }) => runs.toLocaleString('en'), 'number'],
            [
              'Decided',
              ({ agent_id, last_decision: last }) =>
                last && (
                  <>
                    <Link to={url`/decisions?agent=${agent_id}`}>{last.choice}</Link>{' '}
                    <span class="muted">{distance(last.time)} ago</span>
                  </>
                ),
            ],
            ['', (agent) => <Controls agent={agent} />, 'tools'],
          ]}
        />
      </Card>
      <div class="columns halves">
        <Ask />
        {agents.length > 0 && <AgentLog />}
      </div>
      <Tools />
    </>
  );
}

function Controls({ agent: { agent_id: id, status } }: { agent: AgentView }): VNode {
  const isHeld = status === 'paused' || status === 'stopped' || status === 'completed';
  const change = (how: string) => () => post(url`/agents/${id}/${how}`).then(() => undefined);
  const run = (
    <>
      <p>Run {id} now? What it proposes goes through the envelope.</p>
      <input name="input" aria-label="Input" placeholder="Input, if it takes any: words or JSON" />
    </>
  );
  return (
    <div class="row end">
      {!isHeld && <Action label="Trigger" question={run} act={(form) => trigger(id, String(form.get('input')))} />}
      {!isHeld && <Action label="Pause" act={change('pause')} />}
      {(isHeld || status === 'error') && <Action label="Resume" act={change('resume')} />}
      {status !== 'stopped' && (
        <Action
          label="Stop"
          question={<p>Stop {id}? Its leases end at once, and its points fall back.</p>}
          act={() => remove(url`/agents/${id}`).then(() => undefined)}
        />
      )}
    </div>
  );
}

async function trigger(id: string, typed: string): Promise<Notice> {
  const text = typed.trim();
  const input: unknown = /^[{[]/.test(text) ? JSON.parse(text) : text || undefined;
  const report = await post<RunReport>(url`/agents/${id}/trigger`, { input });
  if (report.status === 'failed') return { text: `${id} failed: ${report.error}`, isBad: true };
  const fates = [...Map.groupBy(report.records, (record) => fateOf(record).text)];
  const proposals = fates.map(([fate, { length }]) => `${count(length, 'proposal')} ${fate}`).join(', ');
  return {
    text: `${id}: ${report.answer}${proposals && ` (${proposals})`}`,
    isBad: report.records.some((record) => fateOf(record).tone === 'bad'),
  };
}

function Tools(): VNode {
  const { clock } = useSite();
  return (
    <Card title="Tools" tools={<span class="muted">Of the last 1,000 calls</span>}>
      <Loaded from={usePoll<ToolCall[]>('/tool-calls', 15_000)}>
        {(calls) => (
          <Table
            stacked
            rows={[...Map.groupBy(calls, ({ tool }) => tool)].map(statistics).sort((a, b) => b.calls - a.calls)}
            empty="No tool has been called."
            columns={[
              ['Tool', ({ tool }) => tool],
              ['Calls', ({ calls }) => calls, 'number'],
              ['Failed', ({ failed }) => failed.length, 'number'],
              ['Median', ({ medianMs }) => formatDuration(medianMs), 'number'],
              ['Slowest', ({ slowestMs }) => formatDuration(slowestMs), 'number'],
              ['Called by', ({ callers }) => callers.join(', ')],
              ['Last failure', ({ failed }) => failed.slice(-1).map(({ time, error }) => `${clock(time)} ${error}`)],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function statistics([tool, calls]: [string, ToolCall[]]) {
  const times = calls.map(({ duration_ms }) => duration_ms).sort((a, b) => a - b);
  return {
    tool,
    calls: calls.length,
    failed: calls.filter(({ error }) => error !== null),
    medianMs: times[times.length >> 1] ?? 0,
    slowestMs: Math.max(...times),
    callers: [...new Set(calls.map(({ caller }) => caller))],
  };
}
