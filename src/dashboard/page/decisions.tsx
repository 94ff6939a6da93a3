import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AuditRecord } from '../../core/proposal.ts';
import { shellWord } from '../../core/text.ts';
import type { DecisionPage } from '../newest-decisions.ts';
import { Action, type Notice } from './action.tsx';
import { useChosenAgent } from './agent-log.tsx';
import { post, url } from './api.ts';
import { Decision } from './decision.tsx';
import { Card, Empty, Loaded, Table } from './parts.tsx';
import { usePoll } from './poll.ts';
import { fateOf, Writes } from './requests.tsx';
import { useSite } from './site.ts';

export function Decisions(): VNode {
  const [id, choice] = useChosenAgent();
  return (
    <>
      <Approvals />
      <Card title="Decisions" tools={choice}>
        {id === undefined ? <Empty>This site has no agents.</Empty> : <List key={id} id={id} />}
      </Card>
    </>
  );
}

function List({ id }: { id: string }): VNode {
  // Where each page after the first ends.
  const [ends, setEnds] = useState<string[]>([]);
  const before = ends.length > 0 ? url`&before=${ends.at(-1) ?? ''}` : '';
  const polled = usePoll<DecisionPage>(url`/dashboard/decisions?id=${id}` + before, 5000);
  return (
    <Loaded from={polled}>
      {({ decisions, has_older }) => (
        <>
          {decisions.length === 0 && <Empty>{id} has made no decision that is still kept.</Empty>}
          <div>
            {decisions.map((decision) => (
              <Decision key={`${decision.time} ${decision.proposals[0]?.id}`} decision={decision} />
            ))}
          </div>
          {(has_older || ends.length > 0) && (
            <div class="row end">
              <button type="button" disabled={ends.length === 0} onClick={() => setEnds(ends.slice(0, -1))}>
                Newer
              </button>
              <button
                type="button"
                disabled={!has_older}
                onClick={() => setEnds([...ends, decisions.at(-1)?.time ?? ''])}
              >
                Older
              </button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

function Approvals(): VNode {
  const { pending, is_for_people, distance } = useSite();
  return (
    <Card title="Waiting for approval">
      <Table
        stacked
        rows={pending}
        keyOf={({ id }) => id}
        empty="Nothing waits."
        columns={[
          ['Request', (record) => <Writes of={record} />],
          ['By', ({ writer }) => writer],
          ['Reason', ({ reason }) => reason],
          ['Lapses in', ({ expires }) => distance(expires), 'number'],
          [
            '',
            (record) =>
              is_for_people ? <Answers record={record} /> : <code>gridwarden approve {shellWord(record.id)}</code>,
            'tools',
          ],
        ]}
      />
      {pending.length > 0 && !is_for_people && (
        <Empty>With http.api on, programs hold this token too, so requests are answered on the gateway.</Empty>
      )}
    </Card>
  );
}

function Answers({ record }: { record: AuditRecord }): VNode {
  async function approve(): Promise<Notice> {
    const result = await post<AuditRecord>(url`/commands/${record.id}/approve`);
    const { text, tone } = fateOf(result);
    const findings = result.findings.map(({ message }) => `; ${message}`).join('');
    return { text: `Approved, and judged again: ${text}${findings}`, isBad: tone === 'bad' };
  }
  const question = (
    <>
      <p>Approve this request of {record.writer}? It is judged again, and then written.</p>
      <Writes of={record} />
    </>
  );
  return (
    <div class="row end">
      <Action label="Approve" kind="primary" question={question} act={approve} />
      <Action label="Deny" act={() => post(url`/commands/${record.id}/deny`).then(() => ({ text: 'Denied.' }))} />
    </div>
  );
}
