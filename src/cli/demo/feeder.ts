import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Decision } from '../../core/decision.ts';
import type { Events, RunEvent } from '../../core/events.ts';
import type { Value } from '../../core/point.ts';
import type { AuditRecord } from '../../core/proposal.ts';
import { systemClock } from '../../host/clock.ts';
import { packageRoot } from '../../host/folders.ts';
import { indent, type Scene, type Stage } from './scene.ts';

const FAULTED_BRANCH = 2;
const MAP = [
  '1 ─s1─ 2 ─s2─ 3 ─s3─ 4 ─s4─ 5',
  '│                   s9     s8     open ties',
  '└──────s5──── 6 ─s6─ 7 ─s7─ 8     engines at 6 and 7',
];

export function feederScene(): Scene {
  return {
    intro: 'a SIMULATED 11 kV network, with an AC power flow behind its switches and meters.',
    siteText: readFileSync(join(packageRoot(), 'config/feeder.yaml'), 'utf8'),
    files: ['networks/town.m'],
    clock: systemClock,
    tour,
    commands: [
      'fault list',
      'tool call fault_location',
      'set sim.fault 0 --reason "cable jointed"',
      'fault clear town',
      'set sim.switch2 true',
    ],
    hint: 'They look at the fault, repair it, and feed bus 3 again.',
  };
}

/** The first answer of an agent that passes a test. */
async function answerOf(
  events: Events,
  agent: string,
  passes: (data: Record<string, unknown>) => boolean,
): Promise<RunEvent> {
  for await (const [event] of on(events, 'run') as AsyncIterable<[RunEvent]>) {
    if (event.type === 'final_answer' && event.agent_name === agent && passes(Object(event.data))) return event;
  }
  throw new Error('the daemon has stopped');
}

async function tour({ daemon: { operations, events }, tell, reach }: Stage): Promise<boolean> {
  const set = (point: string, value: Value, reason: string): Promise<AuditRecord> =>
    operations.command({ writes: [{ point, value }], reason, dry_run: false }, { writer: 'operator' });
  const supplied = (): string => `${Number(operations.points('sim.load')[0]?.value).toFixed(2)} MW is supplied`;

  const dispatched = answerOf(events, 'dispatcher', (data) => 'dispatch' in data);
  if (!(await reach(dispatched)) || !(await reach(sleep(1500)))) return false;
  const { content, data } = await dispatched;
  tell('dispatch', data, '', ...MAP.map(indent), '', '1. Dispatch', indent(content), '');

  const before = supplied();
  const steps: Decision[] = [];
  events.on('decision', (decision) => decision.agent === 'healer' && steps.push(decision));
  const healed = answerOf(events, 'healer', ({ status }) => status === 'done' || status === 'advising');
  // The tour goes on from the very reading of the trip, so that its hasty operator comes before the agent.
  const tripped = new Promise<void>((resolve) =>
    events.on('reading', () => operations.faults.list().length > 0 && resolve()),
  );
  void set('sim.fault', FAULTED_BRANCH, 'a digger hits the cable');
  if (!(await reach(tripped))) return false;
  const [held] = operations.faults.list();
  const found = `the indicators put it at bus ${held?.buses.join(', ')}`;
  tell(
    'fault',
    held,
    '',
    `2. A fault on branch ${FAULTED_BRANCH}`,
    indent(`${before}; s1 trips, and ${supplied()}; ${found}`),
    '',
  );

  const refusal = await set('sim.switch8', true, 'a hasty hand');
  const rules = refusal.findings.map(({ rule, message }) => indent(`REFUSED by rule "${rule}": ${message}`));
  tell('refusal', refusal, '', '3. An unsafe request: an operator closes the tie s8 at once', ...rules, '');

  if (!(await reach(healed))) return false;
  const end = await healed;
  const lines = [...steps.map(({ choice, reason }) => `${choice}, ${reason}`), end.content, supplied()];
  tell('restoration', { decisions: steps, result: end.data }, '', '4. Isolated and restored', ...lines.map(indent));
  return true;
}
