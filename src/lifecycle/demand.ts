import { randomUUID as newId } from 'node:crypto';
import type { Clock } from '../core/clock.ts';
import type { Log } from '../core/log.ts';
import { DemandDesk } from '../demand/desk.ts';
import { messageSchema } from '../demand/request.ts';
import type { Store } from '../store/store.ts';
import type { Gateway } from './gateway.ts';

/** Wires demand response to the meter, the audit trail, the energy agents and MQTT. */
export function openDemandDesk(gateway: Gateway, parts: { store: Store; clock: Clock; log: Log }): DemandDesk {
  const responders = (): Gateway['runtime']['runners'] =>
    gateway.runtime.runners.filter(({ entry, memory }) => entry.type === 'energy' && !memory.held);
  const desk = new DemandDesk({
    ...parts,
    newId,
    site: () => gateway.site,
    freeze: gateway.plant.freeze,
    driven: () => responders().flatMap(({ entry }) => entry.agent.outputs),
    isHalted: () => gateway.halt.isOn,
    record: (caller, reason) => gateway.cycle.record('demand', caller, reason),
    wake() {
      for (const runner of responders()) runner.adopt(runner.entry);
    },
  });
  gateway.events.on('reading', (device, reading) => desk.hear(device, reading));
  gateway.inbox.on('demand', messageSchema, (message, caller) => desk.receive(message, caller));
  return desk;
}
