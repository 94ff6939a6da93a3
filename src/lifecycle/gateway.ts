import { randomUUID as newId } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Plant } from '../agents/runtime/parts.ts';
import { Runtime } from '../agents/runtime/runtime.ts';
import { readGuest } from '../config/agents.ts';
import type { Site } from '../config/site.ts';
import { Cycle } from '../control/cycle.ts';
import { Work } from '../control/work.ts';
import type { Clock } from '../core/clock.ts';
import type { CounterState } from '../core/counter.ts';
import type { Alarm, Events } from '../core/events.ts';
import type { Log } from '../core/log.ts';
import type { PointId } from '../core/point.ts';
import { listSome } from '../core/text.ts';
import type { DemandDesk } from '../demand/desk.ts';
import { hostTime, systemClock } from '../host/clock.ts';
import { Solvers } from '../host/solver.ts';
import { Models } from '../inference/models.ts';
import { RemoteTools } from '../mcp/remote-tools.ts';
import type { Notebook } from '../notes/notebook.ts';
import { modeOf } from '../safety/limits.ts';
import type { SavedPoint } from '../safety/saved.ts';
import { Inbox } from '../scada/inbox.ts';
import type { Northbound } from '../scada/northbound.ts';
import type { Store } from '../store/store.ts';
import { builtInTools } from '../tools/index.ts';
import { WeatherStation } from '../weather/station.ts';
import { openDemandDesk } from './demand.ts';
import { FaultWatch } from './faults.ts';
import { Fieldbus } from './fieldbus.ts';
import { HaltSwitch } from './halt.ts';
import { openNotebook } from './notes.ts';
import { openNorthbound } from './scada.ts';
import { vacate } from './vacate.ts';

type Parts = {
  store: Store;
  counters: Map<PointId, CounterState>;
  alarms: Alarm[];
  clock: Clock;
  log: Log;
  simulated: boolean;
};

/** The parts of the daemon that follow the site file, wired together. */
export class Gateway {
  site: Site;
  readonly scada: Northbound;
  readonly events: Events = new EventEmitter();
  readonly fieldbus = new Fieldbus(() => this.site);
  readonly thinking = new Work();
  readonly cycle: Cycle;
  readonly plant: Plant;
  readonly runtime: Runtime;
  readonly halt: HaltSwitch;
  readonly weather: WeatherStation;
  readonly demand: DemandDesk;
  readonly faults: FaultWatch;
  readonly inbox: Inbox;
  readonly notes: Notebook;
  readonly models: Models;
  readonly #remoteTools: RemoteTools;
  readonly #solvers = new Solvers();
  readonly #parts: Parts;
  #stranded: string | undefined;

  constructor(site: Site, parts: Parts) {
    const { store, clock, log } = parts;
    this.site = site;
    this.#parts = parts;
    this.models = new Models(log, join(site.dataDir, 'prompts'));
    const cycle = new Cycle({
      clock,
      hostClock: systemClock,
      log,
      events: this.events,
      newId,
      counters: { saved: parts.counters, keep: (point, state) => store.keepCounter(point, state) },
      // The store reports its own trouble.
      alarms: {
        saved: parts.alarms,
        save: (alarms) => void store.saveSetting('alarms', alarms).catch(() => undefined),
      },
      commit: (record, states) => store.saveRecord(record, states),
    });
    this.cycle = cycle;
    this.faults = new FaultWatch(cycle, store, log);
    this.events.on('reading', (device) => this.faults.hear(device));
    this.halt = new HaltSwitch(cycle, site.dataDir, log);
    this.inbox = new Inbox(store, clock, log);
    const model: Models['get'] = (name) => this.models.get(name);
    this.notes = openNotebook(this, parts, model);
    this.plant = {
      freeze: (now, points) => cycle.latest.freeze(now, points),
      isBusy: (point) => cycle.isBusy(point),
      latitude: (point) => cycle.latitude(point),
      dryRun: (submission) => cycle.arbiter.dryRun(submission),
      submit: (submission) => cycle.arbiter.submit(submission),
      dismiss: (writer, why) => cycle.arbiter.dismiss(writer, why),
    };
    const { plant, events } = this;
    this.runtime = new Runtime({ plant, store, clock, host: hostTime, log, events, newId, model }, builtInTools);
    cycle.alarms.ofAgents = () => this.runtime.alarms();
    this.#remoteTools = new RemoteTools(this.runtime.tools, log);
    this.weather = new WeatherStation({ clock, log, store, freeze: this.plant.freeze });
    this.demand = openDemandDesk(this, parts);
    this.events.on('decision', (decision, facts) => store.addDecision({ ...decision, ...facts }));
    this.scada = openNorthbound(this, parts);
  }

  /** Takes up a site file, and leaves running whatever it does not change. All that can fail comes first. */
  async adopt(site: Site): Promise<void> {
    const { store, clock, log } = this.#parts;
    const { fieldbus } = this;
    const { policy } = site;
    const shadow = (await store.readPointStates('shadow')) as Map<PointId, SavedPoint>;
    const live = (await store.readPointStates('live')) as Map<PointId, SavedPoint>;
    await this.weather.restore();
    await this.demand.restore();
    await this.faults.restore();
    await this.scada.prepare(site.scada);
    const services = {
      forecast: () => this.weather.forecast(),
      weatherNow: () => ({ measured: this.weather.measured(), problem: this.weather.problem() }),
      weatherSensors: site.weather.sensors,
      demand: () => this.demand.view(),
      fault: (network: string) => this.faults.held(network),
      goals: () => this.notes.goals(),
      solve: this.#solvers.solve,
      compute: this.#solvers.compute,
    };
    const adoptAgents = await this.runtime.prepare({
      entries: site.agents,
      language: site.language,
      services,
      build: (guest) => readGuest(guest, { ...policy, facts: site.facts }),
    });

    await this.#remoteTools.adopt(site.mcpServers);
    await this.models.adopt(site.models);
    await this.scada.adopt(site.scada, policy.points.values());
    const closed = fieldbus.outdatedBy(site.devices);
    await fieldbus.close(closed);

    store.retain(site.history);
    this.site = site;
    this.weather.adopt(site.weather);
    this.cycle.adopt({
      policy,
      alarms: site.alarms,
      saved: { live, shadow },
      closed,
      openDevices: (listener) => fieldbus.open((id) => ({ clock, log, listener: listener(id) })),
    });
    adoptAgents();
    this.#stranded = strandedFallbacks(site, live);
    if (this.#stranded) log.warn(this.#stranded);
  }

  step(): void {
    this.cycle.step();
    this.demand.step(this.#parts.clock.now());
    const fetching = this.weather.step(this.#parts.clock.now());
    if (fetching) this.thinking.track(fetching);
    for (const run of this.runtime.step()) this.thinking.track(run);
  }

  troubles(): string[] {
    const unsaved = this.halt.unsaved ? `, or a restart, since the disk could not record it: ${this.halt.unsaved}` : '';
    const halted = this.halt.isOn && `the site is halted until "gridwarden resume"${unsaved}`;
    const protections = this.cycle.protections.problems(this.cycle.ledger.situation());
    return [
      halted,
      this.#stranded,
      ...protections,
      ...this.faults.problems(),
      ...this.scada.problems(),
      this.weather.problem(),
      ...this.models.problems(),
    ].filter((trouble) => typeof trouble === 'string');
  }

  /** Polls go on meanwhile, since an interlock may need them. */
  async applyFallbacks(): Promise<void> {
    void this.runtime.close();
    const { closures, approvals } = this.cycle.arbiter;
    const stopping = { rule: 'stopping', message: 'the daemon is stopping', covers: () => true, isUrgent: true };
    closures.add(stopping);
    for (const { id } of approvals.waiting) void approvals.refuse(id, stopping.rule, stopping.message);
    const owed = await vacate(this.cycle, [...this.cycle.ledger.policy.limits.keys()], 'the daemon stopped');
    if (owed.length === 0) return;
    this.#parts.log.error(`the fallbacks of ${listSome(owed)} are not confirmed, and stay owed until the next start`);
  }

  async close(): Promise<void> {
    this.weather.close();
    this.notes.close();
    await Promise.all([this.runtime.close(), this.fieldbus.close()]);
    // Closing has settled the writes that were left, and their records must reach the store.
    await this.cycle.writing.finished();
    await Promise.all([this.scada.close(), this.models.adopt({}), this.#remoteTools.adopt({}), this.#solvers.close()]);
  }
}

/** Fallbacks that a live run left owed, and that this site file gives no leave to write. */
function strandedFallbacks({ policy }: Site, live: Map<PointId, SavedPoint>): string | undefined {
  const points = [...live.keys()].filter(
    (id) => live.get(id)?.owed && (modeOf(policy, id) === 'shadow' || !policy.limits.has(id)),
  );
  if (points.length === 0) return undefined;
  return `an earlier run left the fallbacks of ${listSome(points)} owed; they are applied only in live mode, with their limits in the site file`;
}
