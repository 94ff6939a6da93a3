import type { VNode } from 'preact';
import type { Links } from '../links.ts';
import { amount, count, MISSING, words } from './format.ts';
import { Badge, Card, Figure, Loaded, Table } from './parts.tsx';
import { usePoll } from './poll.ts';
import { useSite } from './site.ts';

const TONES = { up: 'good', waiting: 'plain', down: 'bad' } as const;

export function Devices(): VNode {
  const { devices, buses, backlog, distance } = useSite();
  const counted = devices.flatMap(({ errors }) => errors ?? []);
  const errors = counted.length > 0 ? counted.reduce((a, b) => a + b) : undefined;
  const figure = (label: string, number: number | undefined, note: string): VNode => (
    <Figure label={label} value={number?.toLocaleString('en') ?? MISSING} tone={number ? 'warn' : undefined}>
      {note}
    </Figure>
  );
  const worstFirst = devices.toSorted(
    (a, b) => Number(a.state === 'up') - Number(b.state === 'up') || (b.errors ?? 0) - (a.errors ?? 0),
  );
  return (
    <Card title="Devices and links">
      <Loaded from={usePoll<Links>('/dashboard/links', 10_000)}>
        {({ not_good, polls_missed, telemetry_dropped }) => (
          <div class="figures">
            {figure(
              'Devices down',
              devices.filter(({ state }) => state === 'down').length,
              `of ${count(devices.length, 'device')}`,
            )}
            {figure(
              'Points not good',
              not_good.reduce((sum, [, points]) => sum + points, 0),
              not_good.map(([why, points]) => `${points} ${words(why)}`).join(', ') || 'now',
            )}
            {figure('Bus errors', errors, 'timeouts included')}
            {figure('Polls missed', polls_missed, 'since the start')}
            {figure('SCADA backlog', backlog, 'messages that wait')}
            {figure('SCADA dropped', telemetry_dropped, 'since the start')}
          </div>
        )}
      </Loaded>
      <Table
        stacked
        rows={worstFirst}
        columns={[
          [
            'Device',
            ({ id, driver }) => (
              <>
                {id} <span class="muted">{driver}</span>
              </>
            ),
          ],
          [
            'State',
            ({ state, problem }) => (
              <>
                <Badge tone={TONES[state]}>{state}</Badge> {problem}
              </>
            ),
          ],
          ['Good points', ({ good_points, points }) => `${good_points} of ${points}`, 'number'],
          ['Errors', (device) => amount(device.errors), 'number'],
          ['Latency', ({ latency_ms }) => amount(latency_ms, 'ms'), 'number'],
          ['Last good', ({ last_good }) => (last_good === null ? 'never' : `${distance(last_good)} ago`), 'number'],
        ]}
      />
      {buses.length > 0 && (
        <Table
          rows={buses}
          columns={[
            ['Bus', ({ name }) => name],
            ['Load', ({ load_percent }) => amount(load_percent, '%'), 'number'],
          ]}
        />
      )}
    </Card>
  );
}
