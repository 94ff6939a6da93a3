import type { PointId, Value } from '../../core/point.ts';
import type { RequestKind } from '../inbox.ts';
import type { Outline, Overview } from '../site.ts';
import { controlFolder } from './names.ts';
import type { Datatype } from './payload.ts';

export type Request = { kind: RequestKind; content: object };

export type NodeMetric = {
  datatype: Datatype;
  value: Value | null;
  /** When it was set, where the same value again is news. */
  at?: number;
  /** The point whose `Last Result` answers a write. */
  point?: PointId;
  /** What a write asks for. Undefined where it asks for nothing, as when a button is let go. */
  write?(value: Value): Request | undefined;
};

/** What came of the last command for each point, and under `undefined` of the last that was for none. */
export type Results = ReadonlyMap<PointId | undefined, { text: string; at: number }>;

type Facts = { simulated: boolean; backlog: number; dropped: number; outline: Outline; results: Results };

/** All that the node itself shows, by name. This is a public format. */
export function nodeMetrics(overview: Overview, facts: Facts): Map<string, NodeMetric> {
  return new Map([
    ...site(overview, facts),
    ...alarms(overview, facts),
    ...agents(overview),
    ...control(overview, facts),
  ]);
}

type Entries = Generator<[string, NodeMetric]>;

const text = (value: string | null = null): NodeMetric => ({ datatype: 'String', value });
const flag = (value: boolean): NodeMetric => ({ datatype: 'Boolean', value });
const count = (value: number): NodeMetric => ({ datatype: 'Int64', value });
const time = (iso: string | undefined): NodeMetric => ({ datatype: 'DateTime', value: iso ? Date.parse(iso) : null });
const button = (request: Request): NodeMetric => ({ ...flag(false), write: (on) => (on ? request : undefined) });

function result(results: Results, point?: PointId): NodeMetric {
  const last = results.get(point);
  return { ...text(last?.text), at: last?.at };
}

function* site({ mode, halted }: Overview, { simulated, backlog, dropped, results }: Facts): Entries {
  const halt = { kind: 'halt', content: { reason: 'a Sparkplug command' } } as const;
  yield ['Site/Mode', text(mode)];
  yield ['Site/Simulated', flag(simulated)];
  yield ['Site/Halted', { ...flag(halted), write: (on) => (on ? halt : { kind: 'resume', content: {} }) }];
  yield ['Site/Backlog', count(backlog)];
  yield ['Site/Dropped', count(dropped)];
  yield ['Site/Last Result', result(results)];
}

/** The daemon's own alarms come and go with their causes, and a birth must be whole, so those are only in the list. */
function* alarms({ alarms: listed }: Overview, { outline }: Facts): Entries {
  const ack = (alarm: Value): Request => ({ kind: 'ack', content: { alarm } });
  yield ['Site/Alarms', text(JSON.stringify(listed))];
  yield ['Site/Active Alarms', count(listed.filter(({ active }) => active).length)];
  yield ['Site/Unacknowledged Alarms', count(listed.filter((alarm) => alarm.acknowledged_by === null).length)];
  yield ['Site/Acknowledge Alarm', { ...text(''), write: (id) => (id === '' ? undefined : ack(id)) }];
  const byId = new Map(listed.map((alarm) => [alarm.id, alarm]));
  for (const id of outline.alarms) {
    const alarm = byId.get(id);
    yield [`Alarms/${id}/Active`, flag(alarm?.active ?? false)];
    yield [`Alarms/${id}/Unacknowledged`, flag(alarm?.acknowledged_by === null)];
    yield [`Alarms/${id}/Message`, text(alarm?.message)];
    yield [`Alarms/${id}/Acknowledge`, button(ack(id))];
  }
}

function* agents(overview: Overview): Entries {
  for (const { agent_id: id, status, problem, last_decision: last } of overview.agents) {
    yield [`Agents/${id}/Status`, text(status)];
    yield [`Agents/${id}/Problem`, text(problem)];
    yield [`Agents/${id}/Decision`, text(last?.choice)];
    yield [`Agents/${id}/Reason`, text(last?.reason)];
    yield [`Agents/${id}/Decided`, time(last?.time)];
  }
}

function* control({ leases }: Overview, { outline, results }: Facts): Entries {
  const inForce = new Map(leases.filter(({ in_force }) => in_force).map((lease) => [lease.point, lease]));
  for (const point of outline.writable.keys()) {
    const [folder, lease] = [controlFolder(point), inForce.get(point)];
    yield [`${folder}/Holder`, text(lease?.writer)];
    yield [`${folder}/Expires`, time(lease?.expires)];
    yield [`${folder}/Last Result`, result(results, point)];
    yield [`${folder}/Release`, { ...button({ kind: 'release', content: { point } }), point }];
  }
}
