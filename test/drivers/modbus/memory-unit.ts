import { modbusDevice } from '../../../drivers/modbus/device.ts';
import { pointSpecs } from '../../../drivers/modbus/points/specs.ts';
import { deviceSettings } from '../../../drivers/modbus/settings.ts';
import { virtualClock } from '../../../src/core/clock.ts';

const TABLES = { 1: 'coil', 2: 'discrete', 3: 'holding', 4: 'input', 6: 'holding', 16: 'holding' };

export const SILENCE = { reason: 'timeout', outcome: 'unknown', cause: 'no reply' };

export function exception(code) {
  return { reason: 'refused', outcome: 'failed', cause: `exception ${code}`, exception: code };
}

/** Words as a fixture has them, such as `4366 8000`. */
export const words = (text) => text.split(' ').map((word) => Number.parseInt(word, 16));

/**
 * A unit's registers, with no wire. `tables` gives runs of words by their first address, and any other address raises
 * exception 2. A read of more than `limit` raises exception 3. `fault` may answer any request in the unit's place.
 */
export function memoryUnit(tables, limit = 125) {
  const registers = { holding: new Map(), input: new Map() };
  const unit = { registers, requests: [], writes: [], fault: () => undefined };
  unit.set = (table, address, run) => {
    for (const [i, word] of [run].flat().entries()) registers[table].set(address + i, word & 0xffff);
  };
  for (const [table, runs] of Object.entries(tables)) {
    for (const [address, run] of Object.entries(runs)) unit.set(table, Number(address), run);
  }

  unit.read = async (table, address, count) => {
    unit.requests.push([address, count]);
    const fault = unit.fault(address, count);
    if (fault) return fault;
    if (count > limit) return exception(3);
    const data = Buffer.alloc(2 * count);
    for (let i = 0; i < count; i++) {
      if (!registers[table].has(address + i)) return exception(2);
      data.writeUInt16BE(registers[table].get(address + i), 2 * i);
    }
    return data;
  };

  unit.answer = async ({ function: code, address, count, data }) => {
    if (!data) return unit.read(TABLES[code], address, count);
    const fault = unit.fault(address);
    if (fault) return fault;
    const run = words(data.toString('hex').match(/.{4}/g).join(' '));
    unit.writes.push([address, ...run]);
    unit.set('holding', address, run);
    return Buffer.alloc(0);
  };
  return unit;
}

/** The real device on such a unit, with a virtual clock. `poll` gives that poll's values, and `asked` its reads. */
export function openOn(unit, entry) {
  const settings = deviceSettings.parse({ tcp: '127.0.0.1:502', ...entry });
  const device = { clock: virtualClock(0), logged: [], specs: pointSpecs(settings), latest: {} };
  const bus = {
    isClosed: () => false,
    async run(lane, { requests, starting }) {
      if (lane === 'write') await device.queueing?.();
      const cause = starting();
      const replies = [];
      for (const request of requests) {
        replies.push(cause ? { reason: 'offline', outcome: 'not_sent', cause } : await unit.answer(request));
      }
      return replies;
    },
  };
  const listener = {
    up: () => Object.assign(device, { state: 'up', cause: undefined }),
    down: (cause) => Object.assign(device, { state: 'down', cause }),
    reading({ values, bad = {} }) {
      Object.assign(device.latest, values);
      for (const [name, reason] of Object.entries(bad)) device.latest[name] = { bad: reason };
    },
  };
  const log = { debug: () => {}, warn: (message) => device.logged.push(message) };
  const { polls, writer } = modbusDevice(settings, bus, { id: 'device', clock: device.clock, log, listener });
  return Object.assign(device, {
    settings,
    polls,
    write: (name, value) => writer.write({ name, value, objection: () => undefined }),
    async poll(which = polls) {
      const before = unit.requests.length;
      device.latest = {};
      await Promise.all(which.map(({ run }) => run()));
      device.asked = unit.requests.slice(before);
      return device.latest;
    },
  });
}
