import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { MINUTE } from '../../core/duration.ts';
import { messageOf } from '../../core/errors.ts';
import type { CurveRow, Curves } from '../../simulation/curves.ts';
import type { Overview, RunLine } from '../../simulation/overview.ts';
import { get, url } from './api.ts';
import { Chart, type Line, type Trace } from './chart.tsx';
import { Badge, Card, Choice, Loaded } from './parts.tsx';
import { useQuery } from './place.ts';
import type { Polled } from './poll.ts';

const STEP_MS = 15 * MINUTE;
const EVERY_MS = 1000;
const TITLES = { power_kw: 'Electric power', hvac_kw: 'HVAC power, all fuels' };

type Gathered = Pick<Curves, 'zones' | 'rows'>;

/** Reads on from where it left off, until a run has ended and all of it is here. */
function useCurves(run: RunLine | undefined, zone: string): Polled<Gathered> {
  const path = run && url`/dashboard/simulations/${run.run_id}/curves?zone=${zone}`;
  const [polled, setPolled] = useState<Polled<Gathered> & { path?: string }>({});
  const isRunning = useRef(false);
  isRunning.current = run?.status === 'running';
  useEffect(() => {
    if (path === undefined) return;
    let data: Gathered | undefined;
    let [from, timer, isLeft] = [0, 0, false];
    async function readOn(): Promise<void> {
      const mayGrow = isRunning.current;
      const page = await get<Curves>(`${path}&from=${from}`).catch(messageOf);
      if (isLeft) return;
      const hasFailed = typeof page === 'string';
      if (!hasFailed) {
        from = page.next;
        data = { zones: data?.zones.length ? data.zones : page.zones, rows: (data?.rows ?? []).concat(page.rows) };
      }
      setPolled({ path, data, problem: hasFailed ? page : undefined });
      if (!hasFailed && page.more) await readOn();
      else if (hasFailed || mayGrow) timer = window.setTimeout(readOn, EVERY_MS);
    }
    void readOn();
    return () => {
      isLeft = true;
      clearTimeout(timer);
    };
  }, [path]);
  return polled.path === path ? polled : {};
}

/** Powers and setpoints hold from a step's start, and a temperature is that of its end. */
function traceOf(rows: CurveRow[], key: Exclude<keyof CurveRow, 'wall'>): Trace {
  const lateMs = key === 'operative_c' ? STEP_MS : 0;
  return { times: rows.map(({ wall }) => wall + lateMs), values: rows.map((row) => row[key]) };
}

export function Charts({ overview }: { overview: Overview }): VNode | null {
  const { run, reference, obstacles, comfort_c: [low = null, high = null] = [] } = overview;
  const [asked, setZone] = useQuery('zone');
  const own = useCurves(run, asked);
  const other = useCurves(obstacles.length === 0 ? reference : undefined, asked);
  // A run that has not begun its scored period yet has at most its baseline to show.
  const startWall = (own.data?.rows[0] ?? other.data?.rows[0])?.wall;
  if (own.data && startWall === undefined) return null;

  const zones = own.data?.zones.length ? own.data.zones : (other.data?.zones ?? []);
  const zone = zones.includes(asked) ? asked : zones[0];
  const span: [number, number] = [startWall ?? 0, (startWall ?? 0) + (run.steps ?? 0) * STEP_MS];
  const both = (rows: CurveRow[], key: 'power_kw' | 'hvac_kw' | 'operative_c'): Line[] => [
    ...(reference && other.data
      ? [{ ...traceOf(other.data.rows, key), label: reference.run_id, colour: 'grey' as const }]
      : []),
    { ...traceOf(rows, key), label: run.run_id, colour: 'purple' },
  ];
  const setpoint = { isStepped: true, isDashed: true };
  const whileIn = (rows: CurveRow[], edge: number | null): Trace['values'] =>
    rows.map(({ occupancy }, index) => (occupancy || rows[index - 1]?.occupancy ? edge : null));
  return (
    <Card title="Step by step" tools={run.status !== 'completed' && <Badge tone="warn">Incomplete</Badge>}>
      {other.problem && <p class="note bad">The other run is not shown in full: {other.problem}</p>}
      <Loaded from={own}>
        {({ rows }) => (
          <>
            <div class="columns">
              {(['power_kw', 'hvac_kw'] as const).map((key) => (
                <div key={key}>
                  <h3>{TITLES[key]}</h3>
                  <Chart
                    title={TITLES[key]}
                    lines={both(rows, key).map((line) => ({ ...line, isStepped: true }))}
                    unit="kW"
                    span={span}
                    timezone="UTC"
                  />
                </div>
              ))}
            </div>
            {zone !== undefined && (
              <div>
                <div class="row run-zone">
                  <h3>Operative temperature</h3>
                  <Choice label="Zone" options={zones} value={zone} onChange={setZone} />
                </div>
                <Chart
                  title={`Temperatures of ${zone}`}
                  lines={[
                    ...both(rows, 'operative_c'),
                    { ...traceOf(rows, 'heating_c'), ...setpoint, label: 'Heating setpoint', colour: 'orange' },
                    { ...traceOf(rows, 'cooling_c'), ...setpoint, label: 'Cooling setpoint', colour: 'blue' },
                  ]}
                  band={{
                    label: 'Comfort, while occupied',
                    times: rows.map(({ wall }) => wall),
                    low: whileIn(rows, low),
                    high: whileIn(rows, high),
                  }}
                  unit="degC"
                  span={span}
                  timezone="UTC"
                  height={260}
                />
              </div>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
