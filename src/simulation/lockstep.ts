import { setTimeout as sleep } from 'node:timers/promises';
import { STEP_MS } from '../../drivers/energyplus/period.ts';
import type { Prepared } from '../../drivers/energyplus/prepare.ts';
import type { Frame } from '../../drivers/energyplus/protocol.ts';
import type { Session } from '../../drivers/energyplus/session.ts';
import { virtualClock } from '../core/clock.ts';
import { DAY } from '../core/duration.ts';
import { Failure } from '../core/errors.ts';
import type { LogLevel } from '../core/log.ts';
import { type Daemon, startDaemon } from '../daemon.ts';
import { createLog } from '../host/log.ts';
import { type Activity, type Watch, watchActivity } from './activity.ts';
import { isAgent, type Writes } from './controller.ts';
import { demandScript } from './demand.ts';
import { fixedSchedule, type Script } from './fixed.ts';
import { noteScript, type ReadNote } from './notes.ts';
import { withSession } from './session.ts';
import { controllableZones, type Setting, simulatedSite } from './site.ts';

export type Phase = Setting & {
  logLevel: LogLevel;
  signal: AbortSignal | undefined;
  watch: Watch;
  /** Real time to wait after each step. The daemon's clock knows nothing of it. */
  paceMs?: number | undefined;
  /** `count` is that of the steps so far, and `writes` came just before the frame's step. */
  onFrame(frame: Frame, writes: Writes, count: number): void;
};

export type Outcome = { energyplus_version: string; controlled_zones: number; notes: ReadNote[] } & Activity;

function scriptFor(
  session: Session,
  { period }: Prepared,
  { controller, scenario, occupancy }: Phase,
): Script | undefined {
  if (controller.name === 'schedule') return fixedSchedule(scenario, session.zones, occupancy);
  if (controller.name !== 'replay') return undefined;
  const zones = controllableZones(session);
  const recorded = controller.writes(period, zones);
  return (step) => recorded.get(step) ?? {};
}

/** One request for each zone, as an operator would make it. It holds until the next. */
async function submit(daemon: Daemon, writes: Writes, reason: string): Promise<void> {
  const requests = Object.entries(writes).map(([device, setpoints]) => {
    const list = Object.entries(setpoints).map(([setpoint, value]) => ({ point: `${device}.${setpoint}`, value }));
    const command = { writes: list, for: 366 * DAY, reason, dry_run: false };
    return daemon.operations.command(command, { writer: 'operator' });
  });
  await Promise.all([...requests, daemon.settle()]);
}

/** One run of EnergyPlus. Between two timesteps the daemon sees the end of one, and what it writes governs the next. */
export function lockstep(prepared: Prepared, phase: Phase): Promise<Outcome> {
  const { period, zones } = prepared;
  const { controller, signal, watch, paceMs } = phase;
  const notes = noteScript(controller.name === 'llm' && !phase.isLearning ? phase.scenario.notes : [], period);
  return withSession(prepared, signal, async (session) => {
    const clock = virtualClock(period.startWall);
    let written: Writes = {};
    session.onSet = (zone, setpoint, value) => {
      const device = zones[zone]?.device ?? '';
      written[device] = { ...written[device], [setpoint]: value };
    };
    async function step(count: number): Promise<void> {
      signal?.throwIfAborted();
      clock.advance(STEP_MS);
      const frame = await session.step();
      if (frame) phase.onFrame(frame, written, count);
      written = {};
      if (paceMs) await sleep(paceMs, undefined, { signal });
    }

    async function control(): Promise<Activity> {
      const log = createLog({ level: phase.logLevel, format: 'text', timezone: 'UTC', clock });
      const site = simulatedSite(session, phase);
      const script = scriptFor(session, prepared, phase);
      const asks =
        isAgent(controller.name) && !phase.isLearning ? demandScript(phase.scenario.demand, period) : undefined;
      const daemon = await startDaemon(site, { log, clock, simulation: true, deferred: true });
      watchActivity(daemon.events, watch);
      try {
        for (let count = 2; count <= period.steps; count++) {
          await asks?.(daemon, clock.now().wall);
          await notes.step(daemon, clock.now().wall);
          await daemon.settle();
          if (script && session.frame) await submit(daemon, script(count - 1, session.frame), controller.name);
          // Such a run would be another controller's, under the model's name.
          if (watch.lastModelProblem !== undefined && watch.counts.model_decisions === 0) {
            throw new Failure(`the language model gave no answer, so there are no results: ${watch.lastModelProblem}`);
          }
          await step(count);
        }
        // The fallbacks of the stop come after the period.
        return { ...watch.counts };
      } finally {
        await daemon.stop();
      }
    }

    // The first step runs on the model's own schedules: before it, there is nothing to read.
    await step(1);
    const isBaseline = controller.name === 'baseline';
    if (isBaseline) session.runAhead();
    const activity = isBaseline ? watch.counts : await control();
    for (let count = 2; isBaseline && count <= period.steps; count++) await step(count);
    // EnergyPlus has yet to write its reports, and to say that it ended well.
    await session.step();
    const controlled_zones = isBaseline ? 0 : controllableZones(session).length;
    return { energyplus_version: session.version, controlled_zones, notes: notes.read, ...activity };
  });
}
