import { expect, test, vi } from 'vitest';
import { Store } from '../../src/store/store.ts';
import { eventually } from '../support/cli.ts';
import { rules } from '../support/site.ts';
import { scadaSite } from './site.ts';

const expires = '2027-01-04T10:05:00Z';
const command = (id, value, more) => ({ id, expires, writes: [{ point: 'lobby.setpoint', value }], ...more });

test.for(['3.1.1', 5])('over MQTT %s a command passes the envelope as scada', async (mqtt_version, context) => {
  const { host, site } = await scadaSite(context, { main: { mqtt_version } });
  expect(await host.request('command', command('c1', 23, { for: '10m', reason: 'cold' }))).toMatchObject({
    ...{ id: 'c1', writer: 'scada', verdict: 'accepted', outcome: 'confirmed', reason: 'cold' },
    expires: '2027-01-04T10:10:00.000Z',
  });
  expect(rules(await host.request('command', command('c2', 35)))).toEqual(['max']);
  await eventually(() => expect(host.heard('state').at(-1).leases).toMatchObject([{ value: 23, writer: 'scada' }]));

  await host.request('release', { id: 'r1', expires, point: 'lobby.setpoint' });
  expect(site.plant.writesTo('lobby.setpoint')).toEqual([23, 21]);
  const verdicts = host.heard('event').map(({ type, data }) => [type, data.cause, data.verdict].join(' '));
  expect(verdicts).toEqual(expect.arrayContaining(['verdict request rejected', 'verdict fallback accepted']));
});

test('field case 23: a retained command is refused, and so is one that has expired', async (context) => {
  const before = (host) => host.send('command', command('old', 16), { retain: true });
  const { host, site } = await scadaSite(context, { before, main: { mqtt_version: 5 } });
  await eventually(() => expect(rules(host.heard('command/result')[0])).toEqual(['retained']));
  expect(rules(await host.request('command', command('live', 16), { retain: true }))).toEqual(['retained']);

  await site.advance('6m');
  const late = await host.request('command', command('late', 16));
  expect(late.findings).toEqual([{ rule: 'expired', point: 'lobby.setpoint', message: 'it expired 1m ago' }]);
  expect(site.plant.writes).toEqual([]);
});

test('field case 24: a repeated id gets the first result, also after a restart and its expiry', async (context) => {
  const { host, site } = await scadaSite(context, { limit: { fallback: 'hold' } });
  const first = await host.request('command', command('c7', 23));
  await site.restart();
  await host.online(2);
  site.plant.values['lobby.setpoint'] = 20;
  await site.advance('6m');
  expect(await host.request('command', command('c7', 23))).toEqual(first);
  expect(site.plant.writesTo('lobby.setpoint')).toEqual([23]);
});

test('a command that expires while it waits for its bus or for approval is not sent', async (context) => {
  const { host, site } = await scadaSite(context, { limit: { needs_approval: ['scada'], approve_within: '1h' } });
  const approve = (id) => site.operations.supervision.answer(id, true, { writer: 'operator' });
  await host.request('command', command('queued', 23));
  site.plant.beforeSend = () => site.clock.advance(300_000);
  expect((await approve('queued')).writes).toMatchObject([
    { outcome: 'not_sent', detail: expect.stringContaining('it expired') },
  ]);

  site.plant.beforeSend = undefined;
  await site.advance();
  await host.request('command', command('slow', 23, { expires: '2027-01-04T10:10:00Z' }));
  await site.advance('10m');
  expect(rules(await approve('slow'))).toEqual(['expired']);
  expect(site.plant.writesTo('lobby.setpoint')).not.toContain(23);
});

test('a malformed or oversized command is refused with its reason', async (context) => {
  const { host, site } = await scadaSite(context);
  for (const [message, id, rule, words] of [
    ['{"id":', null, 'malformed', 'not JSON'],
    [command(undefined, 22), null, 'malformed', 'id: '],
    [command('a', 22, { expires: undefined }), 'a', 'malformed', 'expires: '],
    [command('b', 22, { writer: 'operator' }), 'b', 'malformed', '"writer"'],
    [command('c', 22, { reason: 'x'.repeat(1_000_000) }), null, 'oversized', '65536 bytes'],
  ]) {
    expect(await host.request('command', message)).toMatchObject({
      ...{ id, verdict: 'rejected', outcome: 'not_sent' },
      findings: [{ rule, message: expect.stringContaining(words) }],
    });
  }
  expect(site.plant.writes).toEqual([]);
});

test('SCADA halts and acknowledges alarms where the site file allows it, and sees both', async (context) => {
  const alarms = { cold: { point: 'lobby.temperature', below: 10 } };
  const { host, site } = await scadaSite(context, { alarms, scada: { json: { accept: ['halt', 'ack'] } } });
  site.plant.values['lobby.temperature'] = 5;
  await site.advance();
  expect((await host.request('halt', { id: 'h1', expires, reason: 'fire' })).result.halted).toBe(true);
  const refusal = { id: 'h2', error: '"resume" is not under scada.json.accept in the site file' };
  expect(await host.request('resume', { id: 'h2', expires })).toMatchObject(refusal);
  await host.request('ack', { id: 'a1', expires, alarm: 'cold' });

  const state = { halted: true, alarms: [{ id: 'cold', active: true, acknowledged_by: 'scada' }] };
  await eventually(() => expect(host.heard('state').at(-1)).toMatchObject(state));
  const told = host.heard('event').filter(({ type }) => type === 'alarm');
  expect(told.map(({ data }) => data.acknowledged_by)).toEqual([null, 'scada']);
});

test.for(['saveReply', 'readReply'])('a release and a halt need no disk, where %s fails', async (method, context) => {
  const { host, site } = await scadaSite(context, { scada: { json: { accept: ['halt', 'resume'] } } });
  await host.request('command', command('c1', 23));
  const failing = vi.spyOn(Store.prototype, method).mockRejectedValue(new Error('the disk is full'));
  context.onTestFinished(() => failing.mockRestore());

  await host.request('release', { id: 'r1', expires, point: 'lobby.setpoint' });
  await site.set('lobby.setpoint', 24);
  await host.request('halt', { id: 'h1', expires });
  expect(site.plant.writesTo('lobby.setpoint')).toEqual([23, 21, 24, 21]);
  expect(await host.request('resume', { id: 'h2', expires })).toMatchObject({ error: 'the disk is full' });
});
