import type { VNode } from 'preact';
import { Action } from './action.tsx';
import { post, url } from './api.ts';
import { amount } from './format.ts';
import { Zones } from './history.tsx';
import { OneLine } from './one-line.tsx';
import { Badge, Card, Link, Table } from './parts.tsx';
import { Points } from './points.tsx';
import { useSite } from './site.ts';

export function Live(): VNode {
  const { mode, alarms, pending, demand, owed, networks, zones, clock } = useSite();
  return (
    <>
      {mode === 'shadow' && <p class="note warn">Shadow mode: requests are judged and recorded, but not written.</p>}
      {pending.length > 0 && (
        <p class="note warn">
          Waiting for approval: <Link to="/decisions">{pending.length}, under Decisions</Link>
        </p>
      )}
      {demand.map(({ id, kind, kw, to, writer }) => (
        <p key={id} class="note info">
          A demand {kind} {kw !== null && `of ${amount(kw, 'kW')}`} by {writer} is in force until {clock(to)}.
        </p>
      ))}
      {alarms.length > 0 && <Alarms />}
      {owed.length > 0 && (
        <Card title="Fallbacks owed">
          <Table
            stacked
            rows={owed}
            columns={[
              ['Point', ({ point }) => point],
              ['Fallback', ({ value }) => amount(value)],
              ['Because', ({ reason }) => reason],
              ['Obstacle', ({ obstacle }) => obstacle],
            ]}
          />
        </Card>
      )}
      {networks.map((id) => (
        <OneLine key={id} id={id} />
      ))}
      {zones.length > 0 && <Zones />}
      <Points />
      <Leases />
      {alarms.length === 0 && <Alarms />}
    </>
  );
}

function Alarms(): VNode {
  const { alarms, clock } = useSite();
  return (
    <Card title="Alarms">
      <Table
        stacked
        rows={alarms.toSorted((a, b) => b.since.localeCompare(a.since))}
        keyOf={({ id }) => id}
        empty="No alarm is active or waits to be acknowledged."
        columns={[
          ['State', ({ active }) => <Badge tone={active ? 'bad' : 'plain'}>{active ? 'active' : 'ended'}</Badge>],
          ['Alarm', ({ id }) => <strong>{id}</strong>],
          ['Cause', ({ message }) => message],
          ['Since', ({ since }) => <time>{clock(since)}</time>],
          [
            '',
            ({ id, acknowledged_by: by }) =>
              by === null ? (
                <Action label="Acknowledge" act={() => post(url`/alarms/${id}/ack`).then(() => undefined)} />
              ) : (
                <span class="muted">acknowledged by {by}</span>
              ),
            'tools',
          ],
        ]}
      />
    </Card>
  );
}

function Leases(): VNode {
  const { leases, distance } = useSite();
  return (
    <Card title="Leases">
      <Table
        stacked
        rows={leases}
        empty="No writer holds a point."
        columns={[
          ['Point', ({ point }) => point],
          ['Value', ({ value, unit }) => amount(value, unit), 'number'],
          [
            'Held by',
            ({ writer, in_force }) => (
              <>
                {writer} {!in_force && <Badge>outranked</Badge>}
              </>
            ),
          ],
          [
            'Ends in',
            ({ writer, expires }) =>
              writer.startsWith('protection:') ? 'when its cause has passed' : distance(expires),
            'number',
          ],
          ['Reason', ({ reason }) => reason && <span class="muted">{reason}</span>],
        ]}
      />
    </Card>
  );
}
