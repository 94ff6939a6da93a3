import { expect, test } from 'vitest';
import { apiRoutes } from '../../src/api/routes.ts';
import { publicCase, publicPath } from '../grid/cases.ts';
import { mostLoad } from '../grid/exhaustive.ts';
import { startFeeder } from '../support/feeder.ts';
import { ROOT } from '../support/needs.ts';
import { startSite } from '../support/site.ts';

/** The town with only its healer, and a list of the switchings that reached the simulator. */
async function town(context, config = {}, edit = () => undefined) {
  const site = await startFeeder(context, (document) => {
    const { healer } = document.agents;
    document.agents = { healer: { ...healer, config: { ...healer.config, ...config } } };
    for (const [key, limit] of Object.entries(document.limits)) if (key.includes('generator')) delete limit.writers;
    edit(document);
  });
  const moves = [];
  site.daemon.events.on('record', ({ writer, outcome, writes: [write] }) => {
    if (writer === 'operator' || write?.applied == null) return;
    moves.push(
      `${write.applied ? '+' : '-'}${write.point.slice('sim.switch'.length)}${outcome === 'confirmed' ? '' : '!'}`,
    );
  });
  const post = async (path, body) => {
    const request = { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
    const routes = apiRoutes(site.operations).onError((error, c) => c.json({ error: error.message }));
    return (await routes.request(path, request)).json();
  };
  return { ...site, moves, post, problem: () => site.operations.agents()[0].problem };
}

test('for a fault on any branch of case33bw it restores as much as exhaustive search, safely', async (context) => {
  const [file, network] = [publicPath(context, 'case33bw'), publicCase(context, 'case33bw')];
  const rows = network.branches.map((_, branch) => branch + 1);
  const site = await town(context, {}, (document) => {
    const own = (row) => [
      `s${row}`,
      { branch: row, state: `sim.switch${row}`, fault_indicator: `sim.indicator${row}` },
    ];
    document.devices.sim = { driver: 'feeder', case: file };
    document.networks.town = { case: file, switches: Object.fromEntries(rows.map(own)) };
    document.limits = {
      'sim.switch*': { kind: 'switch', writers: ['operator', 'agent:healer'], manual_hold: '0s' },
      'sim.fault': { kind: 'switch', min: 0, max: 37 },
    };
  });
  const unsafe = [];
  let status;
  site.daemon.events.on('run', ({ type, data }) => {
    if (type === 'final_answer') status = data.status;
  });
  site.daemon.events.on('reading', (_, { values }) => {
    const live = network.buses.map(({ id }) => values[`bus${id}_voltage`]).map((volts) => volts > 0 && volts);
    const fed = network.branches.filter(({ from }, branch) => values[`switch${branch + 1}`] && live[from]);
    if (fed.length !== live.filter(Boolean).length - 1) unsafe.push(`a loop after fault ${values.fault}`);
    if (values.fault && live.some((volts) => volts && volts < 0.9))
      unsafe.push(`low voltage after fault ${values.fault}`);
  });

  for (const row of rows) {
    const { to } = network.branches[row - 1];
    await site.set('fault', row);
    for (let second = 0; status !== 'done' && second < 30; second++) await site.advance(1);
    expect([row, status, site.operations.faults.list()[0].buses]).toEqual([row, 'done', [to + 1]]);
    expect(mostLoad(network, [to], site.value('load') - 1e-5)).toBeCloseTo(site.value('load'), 6);

    await site.set('fault', 0);
    await site.advance(10, 10);
    await site.operations.faults.clear('town', { writer: 'operator' });
    for (const other of rows.toReversed())
      if (other > 32 && site.value(`switch${other}`)) await site.set(`switch${other}`, false);
    for (const other of rows) if (other <= 32 && !site.value(`switch${other}`)) await site.set(`switch${other}`, true);
    await site.advance(1);
  }
  // A close onto the fault would trip, and not be confirmed.
  expect([unsafe, site.moves.filter((move) => move.endsWith('!'))]).toEqual([[], []]);
  expect(site.logged.filter((line) => line.includes('show a fault'))).toHaveLength(37);
}, 240_000);

test('it isolates and restores one step at a time, and then leaves the network to the operators', async (context) => {
  const site = await town(context);
  await site.set('fault', 2);
  await site.advance(1);
  expect(site.moves).toEqual(['-2']);
  await site.advance(11);
  expect([site.moves, site.value('load')]).toEqual([['-2', '-3', '+1', '+9'], expect.closeTo(4.5, 3)]);
  expect(JSON.stringify(await site.post('/tools/fault_location/call', {}))).toContain(
    '"places":[{"branch":2,"from":2,"to":3}]',
  );
  await site.set('switch9', false);
  await site.advance(10, 5);
  expect(site.moves).toHaveLength(4);
});

test.for([
  ['will not open', 3, ['-2', '-3!', '-4', '+1', '+8'], 3.8],
  ['will not close', 9, ['-2', '-3', '+1', '+9!', '-9', '+8'], 4.5],
])('it plans again round a switch that %s', async ([_, stuck, moves, load], context) => {
  const site = await town(context);
  await site.set('stuck', stuck);
  await site.set('fault', 2);
  await site.advance(60, 3);
  expect([site.moves, site.value('load')]).toEqual([moves, expect.closeTo(load, 3)]);
  expect(site.problem()).toContain(`it cannot use s${stuck}`);
});

test('the least-loss configuration does not feed a fault through a switch that is stuck closed', async (context) => {
  const site = await town(context);
  await site.set('stuck', 3);
  await site.set('fault', 3);
  await site.advance(60, 3);
  expect(await site.post('/tools/topology_analysis/call', { input: { least_loss: true } })).toMatchObject({
    dead_buses: [3, 4],
    least_loss: { open_branches: [2, 4, 9], to_close: [] },
  });
});

test('with both flags off it only advises, from the loads before the fault, and it runs from the API', async (context) => {
  const site = await town(context, {}, (document) => {
    document.agents = {};
    for (const limit of Object.values(document.limits)) delete limit.writers;
  });
  const start = (config) => site.post('/agents', { id: 'adviser', type: 'self-healing', config });
  expect((await start({ network_id: 'twon' })).error).toMatch(/did you mean "town"/);
  expect((await start({ auto_isolate: true })).error).toMatch(/may not write/);
  await start({ network_id: 'town' });
  await site.set('load_scale', 0.5);
  await site.advance(5, 5);
  await site.set('fault', 2);
  await site.advance(20, 10);
  expect(site.problem()).toMatch(/advises: open s2, open s3, close s1, close s9; then bus 3 \(0.25 MW\) stays/);
  expect(site.moves).toEqual([]);
});

test.for([
  [{ auto_restore: false }, ['-2', '-3'], /advises: close s1, close s9/],
  [{ auto_isolate: false }, [], /advises: open s2/],
  [{ max_restore_time_s: 3 }, ['-2', '-3', '+1'], /its 3s are over; .* advises: close s9/],
])('with %j it stops short, and advises the rest', async ([config, moves, advice], context) => {
  const site = await town(context, config);
  await site.set('fault', 2);
  await site.advance(6);
  expect([site.moves, site.problem()]).toEqual([moves, expect.stringMatching(advice)]);
});

test('it leaves dead what was switched off before the fault, and heals a second fault too', async (context) => {
  const site = await town(context);
  await site.set('switch4', false);
  await site.advance(60, 20);
  await site.set('fault', 2);
  await site.advance(12);
  expect([site.moves, site.value('bus5_voltage')]).toEqual([['-2', '-3', '+1', '+9'], 0]);
  await site.set('fault', 7);
  await site.advance(6);
  expect(site.moves.slice(4)).toEqual(['-7', '+5']);
});

test('in shadow mode it moves nothing, and advises', async (context) => {
  const site = await town(context, {}, ({ limits }) => {
    for (const [key, limit] of Object.entries(limits)) if (key.includes('switch')) limit.mode = 'shadow';
  });
  await site.set('fault', 2);
  await site.advance(10, 5);
  expect([site.value('switch2'), site.problem()]).toEqual([true, expect.stringMatching(/in shadow mode, .* open s2/)]);
});

test('it waits for each state to show, widens round a missing indicator, and goes on after a crash', async (context) => {
  const rows = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  const points = (row) => [
    [`rtu.is${row}`, Number(row < 8)],
    [`rtu.go${row}`, 0],
    [`rtu.saw${row}`, 0],
  ];
  const own = (row) => ({
    branch: row,
    state: `rtu.is${row}`,
    command: `rtu.go${row}`,
    ...(row !== 3 && { fault_indicator: `rtu.saw${row}` }),
  });
  const switches = Object.fromEntries(rows.map((row) => [`s${row}`, own(row)]));
  const site = await startSite(
    context,
    { 'rtu.go*': { kind: 'action', min: 0, max: 1, writers: ['agent:healer'] } },
    {
      values: Object.fromEntries(rows.flatMap(points)),
      networks: { town: { case: `${ROOT}/config/networks/town.m`, switches } },
      agents: { healer: { type: 'self-healing', config: { auto_isolate: true, auto_restore: true } } },
    },
  );
  Object.assign(site.plant.values, { 'rtu.saw1': 1, 'rtu.saw2': 1 });
  await site.advance('5s');
  expect(site.plant.writes).toEqual([]);
  Object.assign(site.plant.values, { 'rtu.is1': 0, 'rtu.saw1': 0, 'rtu.saw2': 0 });
  const steps = [
    [2, 0],
    [4, 0],
    [1, 1],
    [8, 1],
  ];
  for (const [done, [row, value]] of steps.entries()) {
    await site.advance('5s');
    if (done === 1) await site.crash();
    await site.advance('5s');
    expect(site.plant.writes.slice(done)).toEqual([[`rtu.go${row}`, value]]);
    site.plant.values[`rtu.is${row}`] = value;
  }
});
