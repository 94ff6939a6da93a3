// The order of start, reload and stop. `Gateway` wires the parts that follow the site file.

import { randomUUID as newId } from 'node:crypto';
import { createMetrics } from './api/metrics.ts';
import { Operations } from './api/operations.ts';
import { apiRoutes, monitoringRoutes, portRoutes } from './api/routes.ts';
import { listenOnPort } from './api/server.ts';
import { siteView } from './api/site-view.ts';
import type { Reloaded } from './api/views.ts';
import { socketPath } from './config/location.ts';
import type { LoadedSite, Site } from './config/site.ts';
import { clamp } from './core/arithmetic.ts';
import type { Clock } from './core/clock.ts';
import { Failure } from './core/errors.ts';
import type { Alarm, Events } from './core/events.ts';
import type { Log } from './core/log.ts';
import type { Caller } from './core/proposal.ts';
import { listSome } from './core/text.ts';
import { systemClock } from './host/clock.ts';
import { openAskDesk } from './lifecycle/ask.ts';
import { openControlSocket } from './lifecycle/control-socket.ts';
import { joinFleet } from './lifecycle/demand.ts';
import { Gateway } from './lifecycle/gateway.ts';
import { changeOver } from './lifecycle/reload.ts';
import { serveRequests } from './lifecycle/scada.ts';
import { Store } from './store/store.ts';
import type { Tool } from './tools/tool.ts';

/** Waking costs more than a step does, so with nothing under way the daemon sleeps longer, or until a poll is due. */
const TICK_MS = { busy: 50, idle: 250 };

export type DaemonOptions = {
  log: Log;
  clock?: Clock;
  /** The caller moves time and calls `settle`. There are no sockets, and no commit waits for the disk. */
  simulation?: boolean;
  /** Only the first part of `simulation`: nothing steps between the calls of `settle`. */
  stepped?: boolean;
  /** With `simulation`: records reach the disk in batches, which nothing waits for, and agents' states once a day. */
  deferred?: boolean;
  /** The devices are not real, and everything that shows their data says so. */
  simulated?: boolean;
  /** Besides the built-in ones. */
  tools?: readonly Tool[];
  /** Reads the site file again. */
  reread?(): LoadedSite;
  onReloaded?(site: Site): void;
};

export type Daemon = {
  operations: Operations;
  events: Events;
  httpAddress: string | undefined;
  /** Whether the cycle has stepped since the last call, with no poll hanging. */
  hasMoved(): boolean;
  /** Steps, at the clock's present time, until all due work is done. */
  settle(): Promise<void>;
  /** Applies the fallbacks, and closes everything. */
  stop(): Promise<void>;
};

type Closers = (() => unknown)[];

export async function startDaemon(site: Site, options: DaemonOptions): Promise<Daemon> {
  const closers: Closers = [];
  const closeAll = async (): Promise<void> => {
    for (const close of closers.splice(0).reverse()) await close();
  };
  try {
    return { ...(await start(site, options, closers)), stop: closeAll };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

/** Each part pushes how to close it, so the stop is this order reversed. */
async function start(site: Site, options: DaemonOptions, closers: Closers): Promise<Omit<Daemon, 'stop'>> {
  const hasSimulator = [...site.devices.values()].some(({ driver }) => driver.isSimulated);
  const { log, clock = systemClock, simulation = false, simulated = simulation || hasSimulator } = options;
  const store = await Store.open(site.dataDir, log, !simulation, clock);
  closers.push(() => store.close());
  if (simulation && options.deferred) store.defer();
  const socket = simulation ? undefined : await openControlSocket(socketPath(site.dataDir), store, log);
  closers.push(() => socket?.close());
  const port = simulation || !site.http ? undefined : await listenOnPort(site.http.listen);
  closers.push(() => port?.close());

  const gateway = new Gateway(site, {
    store,
    counters: await store.readCounters(),
    alarms: ((await store.readSetting('alarms')) ?? []) as Alarm[],
    clock,
    log,
    simulated,
  });
  const { cycle, events, fieldbus, plant } = gateway;
  closers.push(() => gateway.close());
  await gateway.notes.restore();
  for (const tool of options.tools ?? []) gateway.runtime.tools.register(tool);
  await gateway.adopt(site);
  gateway.notes.resume();

  let moved = false;
  function step(): void {
    gateway.step();
    moved = true;
  }
  let timer: NodeJS.Timeout | undefined;
  function tick(): void {
    cycle.poll(true);
    step();
    const isIdle =
      clock === systemClock && [cycle.polling, cycle.writing, gateway.thinking].every((work) => work.isIdle);
    // A timer may fire a millisecond early.
    const untilPoll = cycle.poller.nextDue - clock.now().mono + 2;
    timer = setTimeout(tick, isIdle ? clamp(untilPoll, 1, TICK_MS.idle) : TICK_MS.busy);
  }
  closers.push(() => clearTimeout(timer));
  closers.push(() => gateway.applyFallbacks());

  // One reload at a time, none after the stop has begun, and the stop waits for the last.
  let lastReload: Promise<unknown> = Promise.resolve();
  closers.push(() => lastReload);
  function queueReload(caller: Caller): Promise<Reloaded> {
    if (closers.length === 0) return Promise.reject(new Failure('the daemon is stopping'));
    const result = lastReload.then(() => reload(gateway, options, caller));
    lastReload = result.catch((error: Error) =>
      log.error(`reload refused, so the old site file stays in force: ${error.message.replaceAll('\n', '; ')}`),
    );
    return result;
  }

  const operations = new Operations({
    site: () => gateway.site,
    simulated,
    startedAt: clock.now().mono,
    situation: () => cycle.ledger.situation(),
    devices: () => [...cycle.devices.values()],
    agents: () => gateway.runtime.runners,
    runtime: gateway.runtime,
    models: () => gateway.models.views(),
    step,
    failures: () => [
      ...(store.problem ? [`store: cannot write: ${store.problem}`] : []),
      ...(cycle.poller.isStuck() ? ['a poll has hung'] : []),
    ],
    troubles: () => [...store.report.troubles(), ...gateway.troubles()],
    backlog: () => gateway.scada.total('backlog'),
    fieldbus,
    halt: gateway.halt,
    notes: gateway.notes,
    openAsk: (own) => openAskDesk(gateway, own, clock),
    demand: gateway.demand,
    faults: gateway.faults,
    alarms: cycle.alarms,
    approvals: cycle.arbiter.approvals,
    record: (...entry) => cycle.record(...entry),
    store,
    newId,
    submit: plant.submit,
    dryRun: plant.dryRun,
    release: (point, caller) => cycle.arbiter.release(point, caller),
    reload: queueReload,
  });
  serveRequests(gateway.inbox, operations);
  const view = siteView(operations, () => gateway.site.facts, clock);
  gateway.runtime.show(view);
  joinFleet(gateway, view);
  const metrics = createMetrics(events, () => operations.status(), [
    { name: 'polls_missed', help: 'Polls skipped because the one before still ran.', read: () => cycle.poller.missed },
    ...store.report.totals(),
    {
      name: 'telemetry_published',
      help: 'Messages that the broker has taken.',
      read: () => gateway.scada.total('published'),
    },
    {
      name: 'telemetry_dropped',
      help: 'Messages that were given up, at the cap of the backlog or for a refusal.',
      read: () => gateway.scada.total('dropped'),
    },
  ]);
  port?.serve(monitoringRoutes(operations, metrics, log).route('/', await portRoutes(operations, metrics)));
  socket?.serve(monitoringRoutes(operations, metrics, log).route('/api/v1', apiRoutes(operations)));
  if (!simulation && !options.stepped) tick();

  return {
    operations,
    events,
    httpAddress: port?.address,
    hasMoved() {
      const answer = moved && !cycle.poller.isStuck();
      moved = false;
      return answer;
    },
    async settle() {
      cycle.poll();
      await cycle.polling.finished();
      for (step(); !cycle.writing.isIdle || !gateway.thinking.isIdle; step()) {
        await Promise.all([cycle.writing.finished(), gateway.thinking.finished()]);
      }
    },
  };
}

async function reload(gateway: Gateway, { log, reread, onReloaded }: DaemonOptions, caller: Caller): Promise<Reloaded> {
  if (!reread) throw new Failure('this daemon has no site file to read again');
  const { site: to, warnings } = reread();
  const { site: from, cycle, fieldbus } = gateway;
  const outdated = fieldbus.outdatedBy(to.devices);
  await changeOver({ from, to, cycle, outdated, adopt: () => gateway.adopt(to) });
  onReloaded?.(to);

  const devices = {
    added: [...to.devices.keys()].filter((id) => !from.devices.has(id)),
    changed: outdated.filter((id) => to.devices.has(id)),
    removed: outdated.filter((id) => !to.devices.has(id)),
  };
  const changes = Object.entries(devices).flatMap(([how, ids]) => (ids.length > 0 ? `${how} ${listSome(ids)}` : []));
  const summary = `${to.policy.mode} mode; ${changes.join('; ') || 'no device changed'}`;
  for (const warning of warnings) log.warn(warning);
  log.info(`reloaded the site file: ${summary}`);
  await cycle.record('reload', caller, summary);
  return { mode: to.policy.mode, devices, summary, warnings };
}
