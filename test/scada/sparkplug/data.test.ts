import { expect, test } from 'vitest';
import { Aliases } from '../../../src/scada/sparkplug/aliases.ts';
import { eventually } from '../../support/cli.ts';
import { VALUES } from '../../support/site.ts';
import { sparkplugSite } from './host.ts';

const values = { ...VALUES, 'meter.power': -5, 'meter.state': 'läuft' };
const propertiesOf = ({ properties: { keys, values } }) =>
  Object.fromEntries(keys.map((key, index) => [key, values[index].intValue ?? values[index].stringValue]));
const lastOf = (host, verb, device) => host.heard(verb).findLast((message) => message.device === device);

async function poll(site, temperatures) {
  for (const temperature of temperatures) {
    site.plant.values['lobby.temperature'] = temperature;
    await site.advance();
  }
}

test('topics-nbirth-metrics, payloads-nbirth-rebirth-req, topics-dbirth-metrics, payloads-dbirth-order, payloads-alias-uniqueness, payloads-alias-data-cmd-requirement, payloads-name-birth-data-requirement, payloads-sequence-num-incrementing', async (context) => {
  const { host, site } = await sparkplugSite(context, { values });
  await site.reload({ devices: { ...site.plant.devices, meter: { ...site.plant.devices.meter, unit: 'kW' } } });
  await host.nth('DBIRTH', 4);
  const from = host.messages.findLastIndex(({ verb }) => verb === 'NBIRTH');
  for (let count = 0; count < 130; count++) await site.advance();
  await eventually(() => expect(host.messages.length).toBeGreaterThan(from + 262));

  const messages = host.messages.slice(from);
  const [node, lobby, meter] = messages;
  expect([node.verb, lobby.verb, meter.verb]).toEqual(['NBIRTH', 'DBIRTH', 'DBIRTH']);
  expect(messages.map(({ seq }) => seq)).toEqual(messages.map((_, index) => index % 256));
  const timestamp = expect.any(String);
  const rebirth = { name: 'Node Control/Rebirth', timestamp, datatype: 11, booleanValue: false };
  expect(node.metrics['Node Control/Rebirth']).toEqual(rebirth);
  expect(node.values).toMatchObject({ 'Site/Mode': 'live', 'Site/Simulated': true, 'Site/Halted': false });
  expect(lobby.values).toEqual({ temperature: 19, setpoint: 20, cooling: 26, fan: false });
  expect(propertiesOf(meter.metrics.power).engUnit).toBe('kW');
  const born = [node, lobby, meter].flatMap(({ wire }) => wire.metrics);
  for (const metric of born) expect(metric).toMatchObject({ timestamp, datatype: expect.any(Number) });
  expect(new Set(born.flatMap(({ alias }) => alias ?? [])).size).toBe(born.length - 2);

  const data = host.heard('DDATA').findLast(({ device, metrics }) => device === 'meter' && !metrics.power.isHistorical);
  expect(data.values).toEqual({ power: -5, state: 'läuft' });
  expect(data.metrics.power).toEqual({ alias: meter.metrics.power.alias, timestamp, doubleValue: -5 });
});

test('payloads-alias-uniqueness: two names of one checksum get two aliases', () => {
  const aliases = new Aliases();
  const names = ['plumless', 'buckeroo'];
  expect(names.map((name) => aliases.of(name)).map((alias) => aliases.nameOf(alias))).toEqual(names);
  expect(aliases.of('buckeroo')).toBe(aliases.of('plumless') + 1);
});

test('payloads-propertyset-quality-value-value, operational-behavior-device-ddeath: missing is never zero', async (context) => {
  const { host, site } = await sparkplugSite(context, { values });
  const power = () => lastOf(host, 'DDATA', 'meter')?.metrics.power;
  await eventually(() => expect(host.past('power')).toEqual([-5]));
  site.plant.silent.add('meter.power');
  await site.advance();
  await eventually(() => expect(power().isNull).toBe(true));
  expect([propertiesOf(power()), power().doubleValue]).toEqual([{ Quality: 0, reason: 'timeout' }, undefined]);
  site.plant.silent.clear();
  await site.advance();
  await eventually(() => expect(propertiesOf(power())).toEqual({ Quality: 192 }));

  site.plant.silent.add('meter');
  await site.advance();
  const death = await host.nth('DDEATH');
  await site.advance();
  site.plant.silent.clear();
  await site.advance();
  expect(await host.nth('DBIRTH', 3)).toMatchObject({ device: 'meter', values: { power: -5 } });
  const after = host.messages.slice(host.messages.indexOf(death)).filter(({ device }) => device === 'meter');
  expect(after.slice(0, 2).map(({ verb }) => verb)).toEqual(['DDEATH', 'DBIRTH']);

  site.clock.advance(10_000);
  await eventually(() => expect(propertiesOf(power())).toEqual({ Quality: 500, reason: 'stale' }));
});

test('a host that died unnoticed gets the overlap, the outage and a restart as history, less the points that are gone', async (context) => {
  const options = { values, sparkplug: { primary_host: 'main' }, before: (host) => host.state(true, 1) };
  const { host, site, troubled } = await sparkplugSite(context, options);
  await host.nth('DBIRTH', 2);
  const start = site.clock.now().wall;
  await host.client.unsubscribeAsync('spBv1.0/#');
  await poll(site, [1, 2]);
  await host.state(false, 1);
  await troubled('the primary host main');
  await poll(site, [3, 4]);
  await site.restart({ devices: { lobby: site.plant.devices.lobby } });
  await poll(site, [5]);

  host.messages.length = 0;
  await host.client.subscribeAsync('spBv1.0/#', { qos: 1 });
  await host.state(true, 2);
  await eventually(() => expect(host.past('temperature')).toEqual([19, 1, 2, 3, 4, 4, 5]));
  const times = host.heard('DDATA').map(({ metrics }) => (metrics.temperature.timestamp - start) / 1000);
  expect(times).toEqual([0, 1, 2, 3, 4, 4, 5]);
  await host.shows({ 'Site/Backlog': 0, 'Site/Dropped': 5 });
  expect(site.logged.join()).toContain('the site no longer has the points of a message from meter');
});

test('what has outlasted the overlap is not sent again', async (context) => {
  const { host, site } = await sparkplugSite(context, { sparkplug: { overlap: '1s' } });
  await eventually(() => expect(host.past('temperature')).toEqual([19]));
  await new Promise((resolve) => setTimeout(resolve, 5000));
  await poll(site, [1]);
  await site.restart();
  await eventually(() => expect(host.past('temperature')).toEqual([19, 1, 1]));
});

test('a reload that removes a device brings its death and new births, with the same aliases', async (context) => {
  const { host, site } = await sparkplugSite(context, { values, scada: { json: {} } });
  await host.nth('DBIRTH', 2);
  await site.reload({ alarms: { cold: { point: 'lobby.temperature', below: 10 } } });
  expect((await host.nth('NBIRTH', 2)).values).toMatchObject({ bdSeq: 0, 'Alarms/cold/Active': false });
  await site.reload({ devices: { lobby: site.plant.devices.lobby } });
  await host.nth('DBIRTH', 5);
  expect(host.heard('DDEATH')).toMatchObject([{ device: 'meter' }]);
  const [first, , , , last] = host.heard('DBIRTH');
  expect([last.device, last.metrics.setpoint.alias]).toEqual(['lobby', first.metrics.setpoint.alias]);
  expect(host.heard('NDEATH')).toEqual([]);
});

test('after a crash the host gets every poll that history has, and no read-back', async (context) => {
  const options = { sparkplug: { primary_host: 'main' } };
  const { host, site } = await sparkplugSite(context, options);
  await site.set('lobby.setpoint', 23);
  await poll(site, [1, 2]);
  await site.operations.flush();
  await poll(site, [3]);
  await site.crash();
  await poll(site, [4]);

  await host.state(true, 1);
  await eventually(() => expect(host.past('temperature')).toEqual([19, 1, 2, 3, 4]));
  const stored = async (point) =>
    (await site.operations.history(point, { since: 60_000 })).items.map(({ value }) => value);
  expect(await stored('lobby.temperature')).toEqual(host.past('temperature'));
  expect(host.past('setpoint')).toEqual([20, 23, 23, 23, 21]);
  expect(await stored('lobby.setpoint')).toEqual([20, 23, 23, 23, 23, 21, 21]);
});
