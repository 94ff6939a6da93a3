import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { commandSchema, type Operations } from '../api/operations.ts';
import { agentView, leaseViews } from '../api/status.ts';
import type { Cycle } from '../control/cycle.ts';
import { logLine } from '../control/log-line.ts';
import { type Clock, isoTime } from '../core/clock.ts';
import type { Log } from '../core/log.ts';
import type { PointId } from '../core/point.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { isAgent } from '../safety/limits.ts';
import type { Lease } from '../safety/point-state.ts';
import { alreadyHolds, stateOf } from '../safety/situation.ts';
import { type Inbox, SCADA } from '../scada/inbox.ts';
import { Northbound } from '../scada/northbound.ts';
import type { Overview } from '../scada/site.ts';
import type { Store } from '../store/store.ts';
import type { Gateway } from './gateway.ts';

type Parts = { store: Store; clock: Clock; log: Log; simulated: boolean };

/** Ties SCADA to a gateway's readings, events and state. Readings reach the store through it. */
export function openNorthbound(gateway: Gateway, parts: Parts): Northbound {
  const { events, cycle, inbox } = gateway;
  const scada = new Northbound({
    ...parts,
    inbox,
    snapshot: () => cycle.ledger.situation().snapshot,
    overview: () => overviewOf(gateway),
    isDown: (device) => cycle.devices.get(device)?.state === 'down',
    renew: (point) => renew(cycle, point),
  });
  parts.store.outbox = () => scada.state;
  events.on('reading', (device, reading) => scada.add(device, reading));
  events.on('run', (event) => scada.announce(event));
  events.on('alarm', (alarm) => {
    scada.announce({ type: 'alarm', content: alarm.message, time: isoTime(parts.clock.now().wall), data: alarm });
  });
  events.on('record', (record) => {
    scada.hear(record);
    // An agent's run has a verdict of its own. An MCP client counts as an agent, and has no runs.
    if (record.cause === 'request' && isAgent(record.writer) && record.writer !== 'mcp') return;
    scada.announce({ type: 'verdict', content: describe(record), time: record.time, data: record });
  });
  return scada;
}

/** What SCADA may ask of the site. */
export function serveRequests(inbox: Inbox, operations: Operations): void {
  const { supervision } = operations;
  const text = z.string().max(500);
  inbox.onCommand(commandSchema, (command, caller, expires) => operations.command(command, caller, expires));
  inbox.on('release', z.strictObject({ point: text }), ({ point }, caller) => operations.release(point, caller));
  inbox.on('halt', z.strictObject({ reason: text.optional() }), ({ reason }, who) => supervision.halt(who, reason));
  inbox.on('resume', z.strictObject({}), (_, caller) => supervision.resume(caller));
  inbox.on('ack', z.strictObject({ alarm: text }), async ({ alarm }, caller) => supervision.acknowledge(alarm, caller));
}

/** A renewal never sends anything. Nothing here waits, so it cannot bring back a lease that something has ended. */
function renew(cycle: Cycle, point: PointId): void {
  const { arbiter, ledger } = cycle;
  const due = (): Lease | undefined => {
    const situation = ledger.situation();
    const { leases, owed } = stateOf(situation, point);
    const [lease] = leases;
    if (lease?.writer !== SCADA.writer || owed || cycle.isBusy(point)) return undefined;
    const holdMs = situation.policy.limits.get(point)?.default_hold ?? 0;
    const isHalfSpent = lease.expires - situation.snapshot.now.mono <= holdMs / 2;
    return isHalfSpent && alreadyHolds(situation, point, lease.value) ? lease : undefined;
  };
  if (!due()) return;
  // It may have lapsed since the last step.
  arbiter.step();
  const lease = due();
  if (!lease) return;
  const submission = { ...SCADA, id: randomUUID(), writes: [{ point, value: lease.value }], reason: lease.reason };
  // A refusal each second would flood the audit trail.
  if (arbiter.dryRun(submission).verdict === 'accepted') void arbiter.submit(submission);
}

function overviewOf({ cycle, halt, runtime }: Gateway): Overview {
  const situation = cycle.ledger.situation();
  return {
    mode: situation.policy.mode,
    halted: halt.isOn,
    // The two clocks jitter against each other, which must not look like a change.
    leases: leaseViews(situation).map((lease) => ({ ...lease, expires: wholeSeconds(lease.expires) })),
    alarms: cycle.alarms.listed,
    agents: runtime.runners.map(agentView).map(({ agent_id, type, status, problem, last_decision: last }) => ({
      agent_id,
      type,
      status,
      problem,
      last_decision: last && { time: last.time, choice: last.choice, reason: last.reason },
    })),
  };
}

function wholeSeconds(time: string): string {
  return time.replace(/\.\d+/, '.000');
}

function describe(record: AuditRecord): string {
  const lines = record.writes.map((write) => logLine(record, write, undefined)[1]);
  return lines.join('; ') || `${record.cause} by ${record.writer}: ${record.reason}`;
}
