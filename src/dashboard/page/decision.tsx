import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatDuration } from '../../core/duration.ts';
import type { DecisionRecord } from '../../store/decisions.ts';
import { amount, words } from './format.ts';
import { Badge, Table } from './parts.tsx';
import { Fate, fateOf, findingsOf } from './requests.tsx';
import { useSite } from './site.ts';

export function Decision({ decision }: { decision: DecisionRecord }): VNode {
  const { time, choice, by, model_problem, run_ms, readings, proposals } = decision;
  const [isOpen, setOpen] = useState(false);
  const fates = [...Map.groupBy(proposals, (proposal) => fateOf(proposal).text)];
  return (
    <details class="decision" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <time class="muted">{useSite().clock(time)}</time>
        <strong>{choice}</strong>
        <span class="muted">
          by {by} in {formatDuration(run_ms)}
        </span>
        <span class="row">
          {model_problem !== undefined && <Badge tone="warn">model fallback</Badge>}
          {Object.values(readings).includes(null) && <Badge tone="warn">incomplete readings</Badge>}
          {fates.length === 0 && <Badge>nothing proposed</Badge>}
          {fates.map(([text, own]) => (
            <Badge key={text} tone={own[0] && fateOf(own[0]).tone}>
              {own.length} {text}
            </Badge>
          ))}
        </span>
      </summary>
      {isOpen && <Details decision={decision} />}
    </details>
  );
}

function Part({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

function Details({ decision }: { decision: DecisionRecord }): VNode {
  const { reason, model_problem, latency_ms, run_ms, choice, candidates, readings, inputs, zones, proposals } =
    decision;
  const writes = proposals.flatMap((proposal) => proposal.writes?.map((write) => ({ proposal, write })) ?? []);
  return (
    <div class="stack">
      <p>{reason}</p>
      {model_problem !== undefined && <p class="note warn">The model did not pick: {model_problem}</p>}
      <Part title="Proposed and applied">
        <Table
          stacked
          rows={writes}
          empty="Nothing."
          columns={[
            ['Point', ({ write }) => write.point],
            ['Proposed', ({ write }) => amount(write.requested), 'number'],
            [
              'Applied',
              ({ write: { outcome, applied } }) =>
                outcome === 'confirmed' || applied === null
                  ? amount(applied)
                  : `${amount(applied)} (${words(outcome)})`,
              'number',
            ],
            ['Verdict', ({ proposal }) => <Fate of={proposal} />],
            ['Findings', ({ proposal, write }) => findingsOf(proposal, write.point)],
          ]}
        />
      </Part>
      {zones && (
        <Part title="Zones">
          <Table
            stacked
            rows={Object.entries(zones)}
            columns={[
              ['Zone', ([id, { in_use }]) => `${id}, ${in_use ? 'in use' : 'empty'}`],
              ['Air', ([, { air_c }]) => amount(air_c, 'degC'), 'number'],
              ['Band', ([, { band_c }]) => `${amount(band_c[0])} to ${amount(band_c[1], 'degC')}`, 'number'],
              ['Heating', ([, { heating_c }]) => amount(heating_c, 'degC'), 'number'],
              ['Cooling', ([, { cooling_c }]) => amount(cooling_c, 'degC'), 'number'],
              ['Held back by', ([, { held_back_by }]) => held_back_by],
            ]}
          />
        </Part>
      )}
      <div class="columns">
        <Part title="What it saw">
          <Table
            rows={Object.entries({ ...readings, ...inputs })}
            columns={[
              ['Input', ([name]) => name],
              ['Value', ([, value]) => (value === null ? <Badge tone="bad">not good</Badge> : amount(value)), 'tools'],
            ]}
          />
        </Part>
        <div class="stack">
          <Part title="Candidates">
            <Table
              rows={candidates}
              empty="It weighed no alternatives."
              columns={[
                [
                  'Candidate',
                  ({ name }) => (
                    <>
                      {name} {name === choice && <Badge tone="info">chosen</Badge>}
                    </>
                  ),
                ],
                ['Score (lower is better)', ({ score }) => amount(score), 'number'],
              ]}
            />
          </Part>
          <Part title="Latency">
            <p>
              {formatDuration(run_ms)} from the readings to the decision
              {latency_ms !== undefined && `, of which the model took ${formatDuration(latency_ms)}`}
            </p>
          </Part>
        </div>
      </div>
      <Part title="Tool calls">
        <Table
          stacked
          rows={decision.tool_calls ?? []}
          columns={[
            ['Tool', ({ tool }) => tool],
            ['Took', ({ duration_ms }) => formatDuration(duration_ms), 'number'],
            ['Input', ({ input }) => <code>{input}</code>],
            ['Result', (call) => ('error' in call ? `Failed: ${call.error}` : <code>{call.output}</code>)],
          ]}
        />
      </Part>
    </div>
  );
}
