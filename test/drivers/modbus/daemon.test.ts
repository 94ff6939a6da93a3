import { expect, test } from 'vitest';
import { eventually, siteOnDisk } from '../../support/cli.ts';
import { startPymodbus } from '../../support/pymodbus.ts';
import { startFaultyServer } from './faulty-server.ts';

const http = { listen: '127.0.0.1:0' };
const pace = { driver: 'modbus', every: '100ms', timeout: '10s' };

function shows(site, id, value) {
  return eventually(async () => expect(await site.json('points', id)).toMatchObject([{ value, quality: 'good' }]));
}

test("a meter's total goes on through a rollover of its register, and through a restart", async (context) => {
  const server = await startPymodbus(context, { 1: { input: { 0: [0x007f, 0xfff8] } } });
  const energy = { table: 'input', address: 0, type: 'uint32', scale: 0.1, unit: 'kWh', counter: 2 ** 23 };
  const site = siteOnDisk(context, { http, devices: { meter: { ...pace, tcp: server.tcp, points: { energy } } } });
  const daemon = await site.run();
  await shows(site, 'meter.energy', 838_860);
  await server.set(1, 'input', 0, [0, 12]);
  await shows(site, 'meter.energy', 838_862);

  await daemon.stop();
  await server.set(1, 'input', 0, [0, 22]);
  await site.run();
  await shows(site, 'meter.energy', 838_863);
});

test("a reload keeps an unchanged device's connection, whether the new file is valid or not", async (context) => {
  const [kept, changed] = [await startFaultyServer(context), await startFaultyServer(context)];
  const device = ({ tcp }, address) => ({
    ...pace,
    tcp,
    points: { level: { table: 'holding', address, type: 'uint16' } },
  });
  const withOtherAt = (address) => ({ http, devices: { meter: device(kept, 100), other: device(changed, address) } });
  const site = siteOnDisk(context, withOtherAt(1));
  await site.run();
  await shows(site, 'meter.level', 100);

  site.save(withOtherAt(2));
  expect(await site.json('reload')).toMatchObject({ devices: { changed: ['other'] } });
  await shows(site, 'other.level', 2);
  site.save(withOtherAt(-1));
  expect(await site.cli('reload')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/site.yaml:\d+: .*address/),
  });

  kept.registers.set(100, 7);
  await shows(site, 'meter.level', 7);
  expect(kept.sockets.map(({ destroyed }) => destroyed)).toEqual([false]);
});
