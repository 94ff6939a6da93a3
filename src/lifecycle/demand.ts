import { randomUUID as newId } from 'node:crypto';
import type { State } from '../agents/energy/run.ts';
import type { Clock } from '../core/clock.ts';
import { fleetRequestSchema } from '../core/fleet.ts';
import type { Log } from '../core/log.ts';
import { DemandDesk } from '../demand/desk.ts';
import { FleetMember } from '../demand/member.ts';
import { messageSchema } from '../demand/request.ts';
import type { Store } from '../store/store.ts';
import type { SiteView } from '../tools/site-view.ts';
import type { Gateway } from './gateway.ts';

/** Wires demand response to the meter, the audit trail, the energy agents and MQTT. */
export function openDemandDesk(gateway: Gateway, parts: { store: Store; clock: Clock; log: Log }): DemandDesk {
  const desk = new DemandDesk({
    ...parts,
    newId,
    site: () => gateway.site,
    freeze: gateway.plant.freeze,
    driven: () => atWork(gateway, 'energy').flatMap(({ entry }) => entry.agent.outputs),
    orchestrators: () => atWork(gateway, 'orchestrator').length,
    isHalted: () => gateway.halt.isOn,
    record: (caller, reason) => gateway.cycle.record('demand', caller, reason),
    wake(type) {
      for (const runner of atWork(gateway, type)) runner.adopt(runner.entry);
    },
  });
  gateway.events.on('reading', (device, reading) => desk.hear(device, reading));
  gateway.inbox.on('demand', messageSchema, (message, caller) => desk.receive(message, caller));
  return desk;
}

/** Answers an orchestrator. Its polls are not stored, since one comes every minute and a second one changes nothing. */
export function joinFleet(gateway: Gateway, site: SiteView): void {
  const depths = (): number[] =>
    atWork(gateway, 'energy').map(
      ({ memory }) => (memory.saved.state as State | undefined)?.guidance?.shedding?.depth ?? 0,
    );
  const member = new FleetMember({ desk: gateway.demand, site, depth: () => Math.max(0, ...depths()) });
  gateway.inbox.on(
    'fleet',
    fleetRequestSchema,
    (request) => member.receive(request),
    ({ action }) => action === 'report',
  );
}

function atWork({ runtime }: Gateway, type: string): Gateway['runtime']['runners'] {
  return runtime.runners.filter(({ entry, memory }) => entry.type === type && !memory.held);
}
