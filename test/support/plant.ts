import { z } from 'zod';

/**
 * Devices that live in memory, whose every fault a test can switch on. `values` is what they hold, by point id, and
 * `writes` lists what reached them. `onWrite` may return an outcome in place of taking the value, or wait.
 */
export function fakePlant(values) {
  const plant = {
    values: { ...values },
    writes: [],
    opened: [],
    silent: new Set(),
    onWrite: undefined,
    beforeSend: undefined,
  };
  const namesOf = (device) =>
    Object.keys(values).flatMap((id) => (id.startsWith(`${device}.`) ? id.split('.')[1] : []));
  plant.writesTo = (point) => plant.writes.filter(([id]) => id === point).map(([, value]) => value);
  plant.devices = Object.fromEntries(
    Object.keys(values).map((id) => [id.split('.')[0], { driver: 'fake', id: id.split('.')[0] }]),
  );

  function open(_, { id, clock, listener: { reading, up, down } }) {
    plant.opened.push(id);
    const read = (names) => Object.fromEntries(names.map((name) => [name, plant.values[`${id}.${name}`]]));
    async function run() {
      const heard = plant.silent.has(id) ? [] : namesOf(id).filter((name) => !plant.silent.has(`${id}.${name}`));
      const bad = namesOf(id).flatMap((name) => (heard.includes(name) ? [] : [[name, 'timeout']]));
      if (plant.silent.has(id)) down('no reply');
      else up();
      reading({ at: clock.now(), values: read(heard), bad: Object.fromEntries(bad) });
    }
    async function write({ name, value, objection }) {
      const point = `${id}.${name}`;
      await plant.beforeSend?.(point, value);
      const detail = plant.silent.has(id) ? 'no connection' : objection();
      if (detail) return { outcome: 'not_sent', detail };
      plant.writes.push([point, value]);
      const outcome = await plant.onWrite?.(point, value);
      if (outcome) return { outcome, detail: 'as the test wished' };
      plant.values[point] = value;
      reading({ at: clock.now(), values: read([name]), readBack: true });
      return { outcome: 'confirmed' };
    }
    return { polls: [{ everyMs: 1000, run }], writer: { write }, close: async () => undefined };
  }

  // Like a register with a scale of 0.1.
  const nearest = (value) => (Math.abs(value) > 3000 ? undefined : Math.round(value * 10) / 10);
  plant.driver = {
    schema: z.looseObject({ id: z.string() }),
    points: ({ id, counter, unit }) =>
      Object.fromEntries(
        namesOf(id).map((name) => [
          name,
          { type: typeof values[`${id}.${name}`], writable: true, maxAgeMs: 3000, nearest, counter, unit },
        ]),
      ),
    connections: () => ({ open }),
  };
  return plant;
}
