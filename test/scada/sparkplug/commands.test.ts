import { expect, test } from 'vitest';
import { decode } from '../../../src/scada/sparkplug/payload.ts';
import { eventually } from '../../support/cli.ts';
import { encoded, sparkplugSite } from './host.ts';

const setpoint = (doubleValue) => ({ name: 'setpoint', doubleValue });
const press = (name, booleanValue = true) => ({ name, booleanValue });
const CONTROL = 'Control/lobby/setpoint';

test('operational-behavior-data-commands-dcmd-verb: a write passes the envelope, is held for default_hold, and can be released', async (context) => {
  const { host, site, stamped } = await sparkplugSite(context, { limit: { default_hold: '10m' } });
  const { alias } = (await host.nth('DBIRTH')).metrics.setpoint;
  expect(await host.result('lobby', stamped({ alias, doubleValue: 23 }))).toBe('confirmed, 23');
  await host.shows({ [`${CONTROL}/Holder`]: 'scada', [`${CONTROL}/Expires`]: '2027-01-04T10:10:00+00:00' });
  expect(await host.result('lobby', stamped(setpoint(35)))).toBe('rejected, max: 35 is over the maximum of 26');
  expect(await host.result('lobby', stamped(setpoint(22), press('fan')))).toMatch(/^rejected, allow_list: lobby.fan: /);
  expect(await host.result('', stamped(press(`${CONTROL}/Release`)))).toBe('done, release');
  await host.shows({ [`${CONTROL}/Holder`]: null, [`${CONTROL}/Last Result`]: 'done, release' });
  expect(await host.result('', stamped(press(`${CONTROL}/Release`)))).toMatch(/^rejected, no_lease/);
  expect(site.plant.writes).toEqual([23, 21].map((value) => ['lobby.setpoint', value]));
});

test('field case 31: an integer is read as its datatype says, in either field, and one in doubt is not read', async (context) => {
  const { host, site, stamped } = await sparkplugSite(context, { limit: { min: -10 } });
  await host.result('lobby', stamped({ name: 'setpoint', datatype: 3, intValue: 4294967291 }));
  expect(site.plant.writesTo('lobby.setpoint')).toEqual([-5]);
  for (const [metric, value] of [
    [{ datatype: 2, intValue: 4294967046 }, -250],
    [{ datatype: 2, intValue: 65286 }, -250],
    [{ datatype: 1, intValue: 255 }, -1],
    [{ datatype: 3, longValue: '18446744073709551611' }, -5],
    [{ datatype: 4, longValue: '18446744073709551611' }, -5],
    [{ datatype: 7, intValue: 4294967291 }, 4294967291],
    [{ datatype: 7, longValue: '4294967291' }, 4294967291],
    [{ intValue: 0 }, 0],
    [{ datatype: 9, floatValue: 21.1 }, 21.1],
    [{ booleanValue: false }, false],
    [{ intValue: 4294967291 }, undefined],
    [{ datatype: 2, intValue: 70000 }, undefined],
    [{ datatype: 8, longValue: '9007199254740993' }, undefined],
    [{ doubleValue: 'NaN' }, undefined],
    [{ datatype: 10 }, undefined],
    [{ isNull: true, doubleValue: 0 }, undefined],
    [{ isHistorical: true, doubleValue: 20 }, undefined],
  ]) {
    expect([metric, decode(await encoded(context, { metrics: [metric] })).orders[0].value]).toEqual([metric, value]);
  }
});

test('a retained, stale, malformed or oversized command is refused with its reason', async (context) => {
  const { host, site, stamped } = await sparkplugSite(context, { main: { mqtt_version: 5 } });
  const { alias } = (await host.nth('DBIRTH')).metrics.cooling;
  const at = (offset) => ({ timestamp: site.clock.now().wall + offset, metrics: [setpoint(22)] });
  for (const [words, ...command] of [
    ['retained', 'lobby', stamped(setpoint(22)), { retain: true }],
    ['stale: its timestamp is 31s behind', 'lobby', at(-31_000)],
    ['stale: its timestamp is 1h ahead', 'lobby', at(3_600_000)],
    ['malformed: it has no timestamp', 'lobby', { metrics: [setpoint(22)] }],
    ['malformed: it is no Sparkplug B payload', 'lobby', Buffer.from('{"setpoint":22}')],
    ['malformed: it has no metric', 'lobby', stamped()],
    ['malformed: lobby.setpoint has no value', 'lobby', stamped({ name: 'setpoint' })],
    ['malformed: a metric has no name', 'lobby', stamped({ alias: 7, doubleValue: 22 })],
    ['malformed: a metric has no name', 'lobby', stamped({ alias, ...setpoint(22) })],
    ['malformed: a metric has no name', 'hall', stamped({ alias, doubleValue: 22 })],
    ['malformed: Site/Mode is no metric that can be written', '', stamped({ name: 'Site/Mode', stringValue: 'live' })],
    ['malformed: Site/Halted takes a Boolean', '', stamped({ name: 'Site/Halted', stringValue: 'false' })],
    ['accept: "halt" is not under', '', stamped(press('Site/Halted'))],
    ['oversized', 'lobby', stamped({ name: 'setpoint', stringValue: 'x'.repeat(300_000) })],
    ['oversized', 'lobby', stamped(...Array(101).fill(setpoint(22)))],
  ]) {
    expect(await host.result(...command)).toContain(`rejected, ${words}`);
  }
  await site.restart();
  await host.nth('NBIRTH', 2);
  await host.shows({ [`${CONTROL}/Last Result`]: expect.stringContaining('rejected, retained') });
  expect([site.plant.writes, site.operations.status().halted]).toEqual([[], false]);
});

test('a command that is delivered again is not carried out again, also after a restart', async (context) => {
  const { host, site, stamped } = await sparkplugSite(context);
  const [write, release] = [stamped(setpoint(23)), stamped(press(`${CONTROL}/Release`))];
  await host.result('lobby', write);
  await host.result('', release);
  await site.restart();
  await host.nth('DBIRTH', 2);
  expect(await host.result('lobby', write)).toBe('confirmed, 23');
  await host.result('lobby', stamped(setpoint(24)));
  await host.result('', release);
  expect(site.plant.writesTo('lobby.setpoint')).toEqual([23, 21, 24]);
});

test('a command may wait for approval, and its result follows', async (context) => {
  const { host, site, stamped } = await sparkplugSite(context, { limit: { needs_approval: ['scada'] } });
  expect(await host.result('lobby', stamped(setpoint(23)))).toMatch(/^pending/);
  await site.advance('5m');
  await site.operations.supervision.answer(site.operations.status().pending[0].id, true, { writer: 'operator' });
  await host.shows({ [`${CONTROL}/Last Result`]: 'confirmed, 23' });
});

test('agents, alarms and the halt switch are metrics, and take what `accept` allows', async (context) => {
  const alarms = { cold: { point: 'lobby.temperature', below: 10 } };
  const { host, site, stamped } = await sparkplugSite(context, { alarms, sparkplug: { accept: ['halt', 'ack'] } });
  site.plant.values['lobby.temperature'] = 5;
  await site.advance();
  await host.shows({ 'Alarms/cold/Active': true, 'Alarms/cold/Unacknowledged': true, 'Site/Active Alarms': 1 });
  const unknown = stamped({ name: 'Site/Acknowledge Alarm', stringValue: 'colt' });
  expect(await host.result('', unknown)).toContain('rejected, ack: unknown alarm "colt"');
  expect(await host.result('', stamped(press('Alarms/cold/Acknowledge')))).toBe('done, ack');
  expect(await host.result('', stamped(press('Site/Halted')))).toBe('done, halt');
  expect(await host.result('', stamped(press('Site/Halted', false)))).toContain('rejected, accept: "resume"');
  await host.shows({ 'Site/Halted': true, 'Alarms/cold/Active': true, 'Site/Unacknowledged Alarms': 0 });

  const zones = { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint', comfort_c: [20, 24] } };
  const agents = { comfort: { type: 'energy', every: '1m', config: { controller: 'rule', zones: ['lobby'] } } };
  const limits = { 'lobby.setpoint': { min: 16, max: 26, fallback: 21, writers: ['agent:comfort'] } };
  await site.reload({ zones, agents, limits });
  await site.operations.supervision.resume({ writer: 'operator' });
  await site.advance('1m');
  const { status, last_decision: last } = site.operations.agents()[0];
  await host.shows({ 'Agents/comfort/Status': status, 'Agents/comfort/Reason': last.reason });
});

test('a lease renews while the primary host is online, and never once something has ended it', async (context) => {
  const { host, site, stamped, troubled } = await sparkplugSite(context, {
    sparkplug: { primary_host: 'main', renew: ['lobby.setpoint'] },
    limit: { default_hold: '10m' },
    limits: { 'lobby.cooling': { min: 20, max: 30, fallback: 26, default_hold: '10m', writers: ['scada'] } },
    before: (host) => host.state(true, 1),
  });
  const leased = () => site.operations.status().leases.map(({ point }) => point);
  await host.nth('DBIRTH');
  await host.result('lobby', stamped(setpoint(23), { name: 'cooling', doubleValue: 25 }));
  await site.advance('6m');
  await host.shows({ [`${CONTROL}/Expires`]: '2027-01-04T10:16:00+00:00' });
  await site.advance('4m');
  expect(leased()).toEqual(['lobby.setpoint']);

  site.plant.values['lobby.setpoint'] = 18;
  await site.advance('2m');
  await host.shows({ [`${CONTROL}/Holder`]: null });
  await host.result('lobby', stamped(setpoint(24)));
  await host.state(false, 1);
  await troubled('the primary host');
  await site.advance('6m');
  await new Promise((resolve) => setTimeout(resolve, 1500));
  await site.advance('4m');
  await eventually(() => expect(leased()).toEqual([]));
  expect(site.plant.writesTo('lobby.setpoint')).toEqual([23, 24, 21]);
});
