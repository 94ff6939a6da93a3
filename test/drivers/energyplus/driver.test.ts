import { expect, test } from 'vitest';
import { energyPlusDriver } from '../../../drivers/energyplus/driver.ts';
import { virtualClock } from '../../../src/core/clock.ts';
import { cabinDay, runToEnd, startSession } from './fixtures.ts';

async function openCabin(context) {
  const session = await startSession(context, await cabinDay(context));
  await session.step();
  const driver = energyPlusDriver(session);
  const heard = { office: {}, store: {}, facility: {} };
  const listener = (device) => ({ reading: ({ values }) => Object.assign(heard[device], values), up() {}, down() {} });
  const settings = new Map(Object.entries({ office: { zone: 'Büro 1' }, store: { zone: 'Store' }, facility: {} }));
  const connections = driver.connections();
  const open = (id, entry) => connections.open(entry, { id, clock: virtualClock(0), listener: listener(id) });
  const devices = new Map([...settings].map(([id, entry]) => [id, open(id, entry)]));
  const write = (device, name, value, objection = undefined) =>
    devices.get(device).writer.write({ name, value, objection: () => objection });
  return { session, driver, heard, write };
}

test('a zone has only the points that the model gives it', async (context) => {
  const { driver, heard } = await openCabin(context);
  expect(Object.keys(driver.points({ zone: 'Store' }))).toEqual(['temperature', 'operative', 'heating', 'cooling']);
  expect(driver.points({ zone: 'Store' }).cooling).toMatchObject({ unit: 'degC', writable: true });
  expect(driver.schema.safeParse({ zone: 'Attic' }).success).toBe(false);
  expect(heard.office).toMatchObject({ occupancy: 2, heating: 16, cooling: 27 });
  expect(heard.facility.power).toBeCloseTo(2, 6);
});

test('writes are confirmed, and each moves the air of its own zone in the next step', async (context) => {
  const { session, heard, write } = await openCabin(context);
  const deliveries = await Promise.all([write('office', 'cooling', 23), write('store', 'cooling', 25)]);
  expect(deliveries).toEqual([{ outcome: 'confirmed' }, { outcome: 'confirmed' }]);
  expect(heard.office.cooling).toBe(23);
  await session.step();
  expect([heard.office.cooling, heard.store.cooling]).toEqual([23, 25]);
  await session.step();
  expect(heard.office.temperature).toBeCloseTo(23, 1);
  expect(heard.store.temperature).toBeCloseTo(25, 1);
});

test("a written zone's other setpoint leaves its schedule, so the two cannot cross", async (context) => {
  const { session, heard, write } = await openCabin(context);
  await write('office', 'cooling', 23);
  await runToEnd(session);
  expect([heard.office.heating, heard.store.heating]).toEqual([16, 24]);
});

test('an objection stops the write', async (context) => {
  const { session, heard, write } = await openCabin(context);
  expect(await write('office', 'cooling', 23, 'halted')).toEqual({ outcome: 'not_sent', detail: 'halted' });
  await session.step();
  expect(heard.office.cooling).toBe(27);
});

test('a write to an EnergyPlus that has died is not confirmed', async (context) => {
  const { session, write } = await openCabin(context);
  process.kill(session.pid, 'SIGKILL');
  expect((await write('office', 'cooling', 23)).outcome).toBe('unknown');
});
