import type { VNode } from 'preact';
import { formatDuration } from '../../core/duration.ts';
import type { Tally } from '../tally.ts';
import { url } from './api.ts';
import { Devices } from './devices.tsx';
import { count, MISSING } from './format.ts';
import { Badge, Card, Choice, Figure, Loaded, Table } from './parts.tsx';
import { useQuery } from './place.ts';
import { usePoll } from './poll.ts';
import { Fate, Findings, Writes } from './requests.tsx';
import { SimulationWarnings } from './simulations.tsx';
import { useSite } from './site.ts';

export function Reliability(): VNode {
  const { health } = useSite();
  const [span, setSpan] = useQuery('span', '24h');
  const polled = usePoll<Tally>(url`/dashboard/tally?span=${span}`, 30_000);
  return (
    <>
      {health.status !== 'ok' && (
        <Card title={`Health is ${health.status}`}>
          <Table rows={health.problems} columns={[['Problem', (problem) => problem]]} />
        </Card>
      )}
      <Card
        title="Requests and decisions"
        tools={<Choice label="Time counted" options={['1h', '6h', '24h', '7d']} value={span} onChange={setSpan} />}
      >
        <Loaded from={polled}>{(tally) => <Counts tally={tally} />}</Loaded>
      </Card>
      <Devices />
      {polled.data && (
        <Card title="Latest trouble">
          <Loaded from={polled}>{(tally) => <Latest tally={tally} />}</Loaded>
        </Card>
      )}
      <SimulationWarnings />
    </>
  );
}

function Counts({ tally }: { tally: Tally }): VNode {
  const { requests, refusals, clamps, fallbacks, unconfirmed, agents, rules } = tally;
  const total = (key: 'decisions' | 'without_model' | 'model_timeouts'): number =>
    agents.reduce((sum, agent) => sum + agent[key], 0);
  const figures = [
    ['Refusals', refusals, `of ${count(requests, 'request')}`],
    ['Clamps', clamps, `of ${count(requests, 'request')}`],
    ['Unconfirmed writes', unconfirmed, 'failed or timed out'],
    ['Fallbacks', fallbacks, 'setpoints sent back'],
    ['Model timeouts', total('model_timeouts'), `in ${count(total('decisions'), 'decision')}`],
    ['Model fallbacks', total('without_model'), 'the best score was used'],
  ] as const;
  return (
    <>
      {!tally.is_complete && (
        <p class="note warn">
          Incomplete: there is too much to count, so the newest is left out. Choose a shorter time.
        </p>
      )}
      <div class="figures">
        {figures.map(([label, number, note]) => (
          <Figure key={label} label={label} value={number.toLocaleString('en')} tone={number > 0 ? 'warn' : undefined}>
            {note}
          </Figure>
        ))}
      </div>
      <div class="columns">
        <Table
          rows={agents}
          empty="This site has no agents."
          columns={[
            ['Agent', ({ id }) => id],
            ['Decisions', ({ decisions }) => decisions, 'number'],
            ['Model fallbacks', ({ without_model }) => without_model, 'number'],
            ['Slowest', ({ slowest_ms }) => (slowest_ms === null ? MISSING : formatDuration(slowest_ms)), 'number'],
          ]}
        />
        <Table
          rows={Object.entries(rules)}
          empty="No rule has refused or clamped anything."
          columns={[
            ['Rule', ([rule]) => <code>{rule}</code>],
            ['Refusals', ([, own]) => own.refusals, 'number'],
            ['Clamps', ([, own]) => own.clamps, 'number'],
          ]}
        />
      </div>
    </>
  );
}

function Latest({ tally: { records, warnings } }: { tally: Tally }): VNode {
  const { clock } = useSite();
  return (
    <>
      <Table
        stacked
        rows={records}
        empty="No refusal, clamp, fallback or unconfirmed write."
        columns={[
          ['Time', ({ time }) => <time>{clock(time)}</time>],
          ['By', ({ cause, writer }) => (cause === 'fallback' ? <Badge tone="warn">fallback</Badge> : writer)],
          ['Request', (record) => <Writes of={record} />],
          ['Verdict', (record) => <Fate of={record} />],
          [
            'Why',
            (record) => (
              <>
                {record.cause === 'fallback' && record.reason}
                <Findings of={record} />
              </>
            ),
          ],
        ]}
      />
      <Table
        stacked
        rows={warnings}
        empty="No agent has logged a warning, a failed run or a missed deadline."
        columns={[
          ['Time', ({ time }) => <time>{clock(time)}</time>],
          ['Agent', ({ agent_id }) => agent_id],
          ['Warning', ({ message }) => message],
        ]}
      />
    </>
  );
}
