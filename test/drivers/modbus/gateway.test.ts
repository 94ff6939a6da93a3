import { expect, test } from 'vitest';
import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { eventually, openBench } from '../bench.ts';
import { hex, packet, startFaultyServer } from './faulty-server.ts';

const level = { table: 'holding', address: 100, type: 'uint16', writable: true };

async function start(context, timeouts) {
  const server = await startFaultyServer(context);
  const entries = Object.entries(timeouts).map(([id, timeout], index) => [
    id,
    { tcp: server.tcp, unit_id: index + 1, timeout, points: { level } },
  ]);
  return { server, ...openBench(context, modbusDriver, Object.fromEntries(entries)) };
}

test('a dead unit does not cost its neighbours their connection', async (context) => {
  const { server, dead, live } = await start(context, { dead: '100ms', live: '10s' });
  server.silentUnits.push(1);
  await live.poll();
  await eventually(async () => {
    await dead.poll();
    await live.poll();
    expect(dead.stats().errors).toBe(2);
  });
  expect(live.stats().errors).toBe(0);
  expect(server.sockets).toHaveLength(1);
});

test("a dead unit's late reply on that connection is not taken by the next unit", async (context) => {
  const { server, dead, live } = await start(context, { dead: '100ms', live: '10s' });
  await live.poll();
  server.faults.push(
    () => {},
    ({ reply }, socket) =>
      socket.write(Buffer.concat([packet(server.requests[1].transaction, hex('02 03 02 006f')), reply])),
  );
  await dead.poll();
  expect(await live.poll()).toEqual({ level: 100 });
});

test("a gateway's own timeout makes a unit back off as silence does", async (context) => {
  const { server, dead } = await start(context, { dead: '30s', live: '10s' });
  server.faults.push(({ transaction }, socket) => socket.write(packet(transaction, hex('01 83 0b'))));
  await dead.poll();
  expect(await dead.poll()).toEqual({ level: { bad: 'timeout' } });
  expect(server.requests).toHaveLength(1);
});

test('a half-open connection is replaced once two units in a row have fallen silent', async (context) => {
  const { server, a, b, c } = await start(context, { a: '100ms', b: '100ms', c: '10s' });
  await c.poll();
  server.sockets[0].pause();
  expect((await Promise.all([a.poll(), b.poll(), c.poll()]))[2]).toEqual({ level: 100 });
  expect(server.sockets).toHaveLength(2);
});

test('a half-open connection is replaced though only one of its units is being polled', async (context) => {
  const { server, often, seldom } = await start(context, { often: '200ms', seldom: '10s' });
  await seldom.poll();
  server.sockets[0].pause();
  await eventually(async () => expect(await often.poll()).toEqual({ level: 100 }));
});

test('a closed device hears nothing more and its queued write never leaves, while others keep the bus', async (context) => {
  const { server, leaving, staying } = await start(context, { leaving: '10s', staying: '10s' });
  const held = new Promise((resolve) => server.faults.push(({ reply }, socket) => resolve(() => socket.write(reply))));
  const polled = leaving.poll();
  const release = await held;
  const written = leaving.write('level', 7);
  await leaving.close();
  await leaving.close();
  await polled;
  expect((await written).outcome).toBe('not_sent');
  release();
  expect(await staying.poll()).toEqual({ level: 100 });
  expect(leaving).toMatchObject({ readings: [], state: 'silent' });
  expect(server.requests.map(({ code }) => code)).toEqual([3, 3]);
  expect(server.sockets).toHaveLength(1);
});
