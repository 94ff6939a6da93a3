import type { AgentRunner } from '../agents/runtime/runner.ts';
import type { Site } from '../config/site.ts';
import type { Alarms } from '../control/alarms.ts';
import type { Approvals } from '../control/approvals.ts';
import type { Connectivity } from '../control/connectivity.ts';
import { isoTime, wallTime } from '../core/clock.ts';
import type { Point } from '../core/point.ts';
import type { Snapshot } from '../core/sample.ts';
import type { DemandDesk } from '../demand/desk.ts';
import type { AliasView } from '../inference/models.ts';
import type { Fieldbus, Probes } from '../lifecycle/fieldbus.ts';
import type { HaltSwitch } from '../lifecycle/halt.ts';
import { target } from '../safety/point-state.ts';
import type { Situation } from '../safety/situation.ts';
import type { AgentView, DeviceView, Health, LeaseView, OwedView, PointView, Status } from './views.ts';

/** What the daemon lets be seen of itself. */
export type Observables = {
  site(): Site;
  simulated: boolean;
  startedAt: number;
  situation(): Situation;
  devices(): Connectivity[];
  agents(): AgentRunner[];
  models(): AliasView[];
  halt: HaltSwitch;
  alarms: Pick<Alarms, 'listed' | 'acknowledge'>;
  approvals: Pick<Approvals, 'waiting' | 'find' | 'approve' | 'refuse'>;
  fieldbus: Probes & Pick<Fieldbus, 'stats' | 'buses'>;
  /** What keeps the daemon from controlling at all. */
  failures(): string[];
  /** Trouble with a model or a broker. */
  troubles(): string[];
  backlog(): number;
  demand: Pick<DemandDesk, 'active'>;
};

export function pointView({ id, unit }: Point, snapshot: Snapshot): PointView {
  const sample = snapshot.sample(id);
  const reason = sample.quality === 'bad' ? sample.reason : undefined;
  const value = sample.quality === 'good' ? sample.value : null;
  const time = reason === 'no_data' ? null : isoTime(sample.at.wall);
  return { id, value, unit: unit ?? null, quality: sample.quality, reason, time };
}

export function agentView({ entry, status, startedAt, problem, memory: { saved } }: AgentRunner): AgentView {
  const { id: agent_id, type, writer, description, capabilities, tags } = entry;
  return {
    agent_id,
    type,
    status,
    started_at: isoTime(startedAt),
    writer,
    description,
    capabilities,
    tags,
    problem: problem ?? null,
    runs: saved.runs,
    last_decision: saved.last_decision ?? null,
  };
}

export function health(daemon: Observables): Health {
  const failures = daemon.failures();
  const problems = [
    ...failures,
    ...owedViews(daemon.situation()).flatMap(({ point, obstacle }) =>
      obstacle ? `${point}: its fallback is owed: ${obstacle}` : [],
    ),
    ...daemon.devices().flatMap(({ id, problem }) => (problem ? `${id}: ${problem}` : [])),
    ...daemon.agents().flatMap(({ entry, fault }) => (fault ? `${entry.writer}: ${fault}` : [])),
    ...daemon.troubles(),
  ];
  return problems.length === 0 ? { status: 'ok' } : { status: failures.length > 0 ? 'failing' : 'degraded', problems };
}

export function status(daemon: Observables): Status {
  const situation = daemon.situation();
  const { snapshot, policy } = situation;
  return {
    site: daemon.site().id,
    mode: policy.mode,
    halted: daemon.halt.isOn,
    simulated: daemon.simulated,
    time: isoTime(snapshot.now.wall),
    uptime_s: Math.round((snapshot.now.mono - daemon.startedAt) / 1000),
    pid: process.pid,
    health: health(daemon),
    devices: daemon.devices().map((device) => deviceView(daemon, device, snapshot)),
    buses: daemon.fieldbus.buses().map(({ name, load }) => ({ name, load_percent: Math.round(load * 1000) / 10 })),
    backlog: daemon.backlog(),
    demand: daemon.demand.active(),
    leases: leaseViews(situation),
    owed: owedViews(situation),
    pending: daemon.approvals.waiting,
    alarms: daemon.alarms.listed,
    agents: daemon.agents().map(agentView),
    models: daemon.models(),
  };
}

function deviceView(
  daemon: Observables,
  { id, state, problem, points, lastGoodWall }: Connectivity,
  snapshot: Snapshot,
): DeviceView {
  const { errors = null, latencyMs } = daemon.fieldbus.stats(id) ?? {};
  return {
    id,
    driver: daemon.site().devices.get(id)?.driverName ?? '',
    state,
    problem: problem ?? null,
    points: points.length,
    good_points: points.filter((point) => snapshot.sample(point.id).quality === 'good').length,
    last_good: lastGoodWall === undefined ? null : isoTime(lastGoodWall),
    errors,
    latency_ms: latencyMs === undefined ? null : Math.round(latencyMs * 10) / 10,
  };
}

export function leaseViews({ states, policy, snapshot }: Situation): LeaseView[] {
  return [...states].flatMap(([point, { leases }]) =>
    leases.map(({ value, writer, expires, reason }, place) => ({
      point,
      value,
      unit: policy.points.get(point)?.unit ?? null,
      writer,
      in_force: place === 0,
      expires: isoTime(wallTime(expires, snapshot.now)),
      reason,
    })),
  );
}

export function owedViews({ states, policy }: Situation): OwedView[] {
  return [...policy.limits].flatMap(([point, limit]) => {
    const state = states.get(point);
    if (!state?.owed) return [];
    return {
      point,
      value: target(limit, state) ?? null,
      reason: state.owed.why,
      obstacle: state.owed.obstacle ?? null,
    };
  });
}
