// What the daemon did in a run, and what EnergyPlus had to say of it.
import type { VNode } from 'preact';
import type { Overview } from '../../simulation/overview.ts';
import { count } from './format.ts';
import { Badge, Card, Empty, Figure, Table } from './parts.tsx';
import { Fate, Findings, Writes } from './requests.tsx';

/** The model's own time. Its year is only one that fits the weekday. */
function Time({ of }: { of: string }): VNode {
  return <time>{of.slice(5, 16).replace('T', ' ')}</time>;
}

export function Activity({ overview: { run, progress } }: { overview: Overview }): VNode | null {
  if (progress?.stage !== 'scoring') return null;
  const { counts, decisions, interventions } = progress;
  const troubles = [
    ['Clamps', counts.clamped, 'moved into the limits'],
    ['Refusals', counts.rejected, 'requests not written'],
    ['Fallbacks', counts.fallbacks, 'setpoints sent back'],
    ...(run.controller === 'llm' ? [['Model failures', counts.model_failures, 'left to the best score'] as const] : []),
  ] as const;
  return (
    <Card title="Decisions and safety" tools={run.status !== 'completed' && <Badge tone="warn">Incomplete</Badge>}>
      <div class="figures">
        <Figure label="Decisions" value={counts.decisions.toLocaleString('en')}>
          {run.controller === 'llm'
            ? `${counts.model_decisions.toLocaleString('en')} by the model`
            : 'one a step, under an agent'}
        </Figure>
        {troubles.map(([label, number, note]) => (
          <Figure key={label} label={label} value={number.toLocaleString('en')} tone={number > 0 ? 'warn' : undefined}>
            {note}
          </Figure>
        ))}
      </div>
      {interventions.length > 0 && (
        <details open>
          <summary>
            The last {count(interventions.length, 'clamp, refusal or fallback', 'clamps, refusals and fallbacks')}
          </summary>
          <Table
            stacked
            rows={interventions.toReversed()}
            columns={[
              ['Time', ({ time }) => <Time of={time} />],
              ['Request', (record) => <Writes of={record} />],
              [
                'Verdict',
                (record) => (record.cause === 'fallback' ? <Badge tone="warn">fallback</Badge> : <Fate of={record} />),
              ],
              ['Why', (record) => (record.cause === 'fallback' ? record.reason : <Findings of={record} />)],
            ]}
          />
        </details>
      )}
      {decisions.length > 0 && (
        <details>
          <summary>The last {count(decisions.length, 'decision')}</summary>
          <Table
            stacked
            rows={decisions.toReversed()}
            columns={[
              ['Time', ({ time }) => <Time of={time} />],
              ['Choice', ({ choice }) => choice],
              ['By', ({ by, model_problem }) => (model_problem ? `${by}, as the model failed: ${model_problem}` : by)],
              ['Reason', ({ reason }) => reason],
            ]}
          />
        </details>
      )}
    </Card>
  );
}

export function Warnings({ overview: { run, warnings } }: { overview: Overview }): VNode {
  if (!warnings) return <Empty>EnergyPlus has not reported on the scored period.</Empty>;
  const { energyplus_warnings, energyplus_severe_errors, energyplus_messages } = warnings;
  const summary = `${count(energyplus_warnings, 'warning')} and ${count(energyplus_severe_errors, 'severe error')}${
    run.status === 'completed' ? '' : ' so far'
  }`;
  return (
    <>
      <p class={energyplus_severe_errors > 0 ? 'note bad' : 'muted'}>
        {summary}.{energyplus_messages.length > 0 && ' The first that differ:'}
      </p>
      {energyplus_messages.map((message) => (
        <code key={message} class="file">
          {message}
        </code>
      ))}
    </>
  );
}
