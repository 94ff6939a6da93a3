// Charts of the past: of each zone, and of one point.
import type { VNode } from 'preact';
import type { PointView } from '../../api/views.ts';
import { formatDuration, MINUTE } from '../../core/duration.ts';
import type { PointHistory, PointTrace, SpanName, ZoneHistory } from '../traces.ts';
import { url } from './api.ts';
import { Chart, type Line } from './chart.tsx';
import { amount, count, words } from './format.ts';
import { Badge, Card, Choice, Empty, Loaded, Pager } from './parts.tsx';
import { useQuery } from './place.ts';
import { type Polled, usePoll } from './poll.ts';
import { useSite } from './site.ts';

const SPANS: SpanName[] = ['10m', '1h', '6h', '24h', '7d'];
const ZONES_PER_PAGE = 6;
const STYLES = {
  temperature: { label: 'Air', colour: 'teal' },
  operative: { label: 'Operative', colour: 'purple' },
  heating: { label: 'Heating', colour: 'orange', isStepped: true, isDashed: true },
  cooling: { label: 'Cooling', colour: 'blue', isStepped: true, isDashed: true },
} satisfies Record<string, Partial<Line>>;

export function SpanChoice(): VNode {
  const [span, setSpan] = useQuery('span', '1h');
  return <Choice label="Time shown" options={SPANS} value={span} onChange={setSpan} />;
}

function useHistory<T>(kind: 'zone' | 'point', id: string): Polled<T> {
  const [span] = useQuery('span', '1h');
  // A simulated site's clock may run many times as fast.
  const everyMs = useSite().simulated ? 3000 : span === '10m' || span === '1h' ? 10_000 : MINUTE;
  return usePoll<T>(url`/dashboard/${kind}?id=${id}&span=${span}`, everyMs);
}

export function Quality({ point: { quality, reason } }: { point: PointView }): VNode {
  const tone = quality === 'good' ? 'good' : quality === 'stale' ? 'warn' : 'bad';
  return <Badge tone={tone}>{reason ? `bad: ${words(reason)}` : quality}</Badge>;
}

export function Zones(): VNode {
  const { zones } = useSite();
  const [asked, setPage] = useQuery('zones', '0');
  const pages = Math.ceil(zones.length / ZONES_PER_PAGE);
  const page = Math.max(0, Math.min(Number(asked) || 0, pages - 1));
  const first = page * ZONES_PER_PAGE;
  const shown = zones.slice(first, first + ZONES_PER_PAGE);
  return (
    <Card title="Zones" tools={<SpanChoice />}>
      <div class="columns">
        {shown.map((id) => (
          <Zone key={id} id={id} />
        ))}
      </div>
      <Pager page={page} pages={pages} onChange={(next) => setPage(String(next))}>
        {first + 1} to {first + shown.length} of {zones.length}
      </Pager>
    </Card>
  );
}

function Zone({ id }: { id: string }): VNode {
  const { timezone } = useSite();
  return (
    <div class="stack history">
      <Loaded from={useHistory<ZoneHistory>('zone', id)}>
        {({ traces, band, span }) => (
          <>
            <Heading title={id} traces={traces} />
            <Chart
              title={`Temperatures of ${id}`}
              lines={traces.map(({ role, times, values }) => ({ times, values, ...STYLES[role] }))}
              band={{ label: 'Comfort', ...band }}
              unit="degC"
              span={span}
              timezone={timezone}
            />
            <Incomplete traces={traces} />
          </>
        )}
      </Loaded>
    </div>
  );
}

export function PointChart({ id }: { id: string }): VNode {
  const { timezone } = useSite();
  return (
    <div class="stack history">
      <Loaded from={useHistory<PointHistory>('point', id)}>
        {({ trace, span, every_ms }) => {
          const { point, times, values, min, max } = trace;
          const label = `Mean of each ${formatDuration(every_ms)}`;
          const isStepped = typeof point.value === 'boolean';
          const varies = min.some((least, index) => least !== max[index]);
          return (
            <>
              <Heading title={id} traces={[trace]} />
              {typeof point.value === 'string' ? (
                <Empty>Text has no chart.</Empty>
              ) : (
                <Chart
                  title={`History of ${id}`}
                  lines={[{ label, times, values, colour: 'teal', isStepped }]}
                  band={varies ? { label: 'Range', isNeutral: true, times, low: min, high: max } : undefined}
                  unit={point.unit}
                  span={span}
                  timezone={timezone}
                  height={300}
                />
              )}
              <Incomplete traces={[trace]} />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

/** With the present value of the first trace. */
function Heading({ title, traces: [first] }: { title: string; traces: PointTrace[] }): VNode {
  const point = first?.point;
  return (
    <div class="row">
      <h3>{title}</h3>
      {point?.quality === 'good' ? <span>{amount(point.value, point.unit)}</span> : point && <Quality point={point} />}
    </div>
  );
}

function Incomplete({ traces }: { traces: PointTrace[] }): VNode | null {
  const lacks = traces.flatMap(({ point, good, not_good, gaps }) => {
    const parts = [
      ...(not_good > 0 ? [`${not_good} of ${count(good + not_good, 'reading')} not good`] : []),
      ...(gaps > 0 ? [`${count(gaps, 'gap')} with no reading`] : []),
    ];
    return parts.length > 0 ? `${point.id}: ${parts.join(', ')}` : [];
  });
  if (lacks.length === 0) return null;
  return (
    <small class="muted">
      <Badge tone="warn">Incomplete</Badge> {lacks.join('; ')}
    </small>
  );
}
