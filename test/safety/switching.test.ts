import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/folder.ts';
import { rules, startSite } from '../support/site.ts';

const bus = (id, type) => `${id} ${type} 0.1 0 0 0 1 1 0 11 1 1.1 0.9`;
const line = (from, to) => `${from} ${to} 0.01 0.01 0 0 0 0 0 0 1 -360 360`;
const TRIANGLE = `mpc.version = '2'; mpc.baseMVA = 10;
mpc.bus = [${bus(1, 3)}; ${bus(2, 1)}; ${bus(3, 1)}];
mpc.gen = [1 0 0 10 -10 1 10 1 10 0];
mpc.branch = [${line(1, 2)}; ${line(2, 3)}; ${line(1, 3)}];`;
const SWITCH = { kind: 'switch' };

function triangle(context, limits = { 'rtu.?': SWITCH }, b = {}) {
  const file = join(tempFolder(context), 'triangle.m');
  writeFileSync(file, TRIANGLE);
  const own = (name, branch) => ({ branch, state: `rtu.${name}`, fault_indicator: `fpi.${name}` });
  const switches = { a: own('a', 1), b: { ...own('b', 2), ...b }, t: own('t', 3) };
  const values = { 'rtu.a': true, 'rtu.b': true, 'rtu.t': false, 'fpi.a': false, 'fpi.b': false, 'fpi.t': false };
  return startSite(context, limits, { values, networks: { town: { case: file, switches } } });
}

test('a fault outlasts its indicators, a reload and a crash, until a person clears it', async (context) => {
  const site = await triangle(context);
  Object.assign(site.plant.values, { 'rtu.a': false, 'fpi.a': true, 'fpi.b': true });
  await site.advance();
  Object.assign(site.plant.values, { 'fpi.a': false, 'fpi.b': false });
  await site.advance();
  await site.reload();
  await site.crash();
  expect(rules(await site.set('rtu.a', true))).toEqual(['faulted']);
  await site.set('rtu.b', false);
  await site.set('rtu.a', true);
  expect(rules(await site.set('rtu.t', true))).toEqual(['faulted']);
  expect(JSON.stringify(site.operations.health())).toMatch(/town: bus 3 is held as faulted/);

  const caller = { writer: 'operator', user: 'ana' };
  await expect(site.operations.faults.clear('twon', caller)).rejects.toThrow(/did you mean "town"/);
  await site.operations.faults.clear('town', caller, 'jointed');
  await expect(site.operations.faults.clear('town', caller)).rejects.toThrow('no fault is held on town');
  await site.crash();
  await site.set('rtu.t', true);
  expect(site.plant.writes).toEqual([
    ['rtu.b', false],
    ['rtu.a', true],
    ['rtu.t', true],
  ]);
  expect(await site.audit()).toContainEqual(
    expect.objectContaining({ cause: 'fault_cleared', user: 'ana', reason: 'town, bus 3: jointed' }),
  );
});

test('two closes that race cannot make a loop between them', async (context) => {
  const site = await triangle(context);
  await site.set('rtu.b', false);
  const records = await Promise.all([site.set('rtu.t', true), site.set('rtu.b', true)]);
  expect(records.map(rules)).toEqual([[], ['loop']]);
  expect(site.plant.writesTo('rtu.b')).toEqual([false]);
});

test('a close does not leave if a fault shows while it waits for its bus', async (context) => {
  const site = await triangle(context);
  await site.set('rtu.b', false);
  site.plant.beforeSend = async () => {
    site.plant.values['fpi.t'] = true;
    site.clock.advance(1000);
    void site.daemon.settle();
    await new Promise(setImmediate);
  };
  const record = await site.set('rtu.t', true);
  expect(record.writes).toMatchObject([{ outcome: 'not_sent', detail: expect.stringMatching(/feed the fault/) }]);
  expect(site.plant.writesTo('rtu.t')).toEqual([]);
});

test.for([
  [{ 'rtu.b': { fallback: true } }, {}, /rtu.b needs "kind: switch"/],
  [{ 'rtu.b': SWITCH }, { command: 'fpi.b' }, /rtu.b has a limit, but the switch is worked by fpi.b/],
  [{}, { command: 'rtu.a' }, /rtu.a is already a point of a/],
])('a site file may leave no way round the rules for closing: %j', async ([limits, b, message], context) => {
  await expect(triangle(context, limits, b)).rejects.toThrow(message);
});
