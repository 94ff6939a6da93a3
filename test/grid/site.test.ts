import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gridwarden } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { startSite } from '../support/site.ts';
import { AWKWARD, callOn } from './cases.ts';

const AS_MEASURED = AWKWARD.replace('36 1 5 2', '36 1 8 2').replace('20 30 0', '20 45 0');
const UNITS = { switchgear: undefined, volts: 'V', kw: 'kW', mw: 'MW' };
const TIES = {
  switches: { tie: { branch: 6, state: 'switchgear.tie' } },
  buses: { 10: { voltage: 'volts.grid' }, 36: { power: 'kw.farm' } },
  meters: {
    link: { branch: 3, power: 'mw.link' },
    line: { branch: 5, power: 'mw.line' },
    infeed: { branch: 1, end: 'to', power: 'mw.infeed' },
  },
  generators: { mill: { row: 2, power: 'mw.mill', running: 'switchgear.mill' } },
};

function caseFile(context, text = AWKWARD) {
  const file = join(tempFolder(context), 'town.m');
  writeFileSync(file, text);
  return file;
}

/** The tie is closed, and the meters read what a power flow of `AS_MEASURED` gives. */
async function town(context, ties = {}) {
  const truth = await callOn(AS_MEASURED, 'power_flow', { open_branches: [] });
  const values = {
    'switchgear.tie': true,
    'switchgear.mill': 1,
    'volts.grid': 113_300,
    'volts.mill': 113_300,
    'kw.farm': 8000,
    'mw.line': truth.branches[4].p_from_mw,
    'mw.infeed': truth.branches[0].p_to_mw,
    'mw.link': truth.branches[2].p_from_mw,
    'mw.mill': 45,
  };
  const devices = Object.fromEntries(Object.entries(UNITS).map(([id, unit]) => [id, { driver: 'fake', id, unit }]));
  const site = await startSite(
    context,
    {},
    { values, devices, networks: { town: { case: caseFile(context), ...TIES, ...ties } } },
  );
  await site.advance();
  const call = (tool, input = {}) =>
    site.operations.runtime.callTool(tool, input, 'operator', new AbortController().signal);
  return { site, call, truth };
}

test('a study follows the live switches and meters, and says what it cannot know', async (context) => {
  const { site, call, truth } = await town(context);
  expect(await call('power_flow')).toEqual(truth);
  await expect(call('power_flow', { network_id: 'twon' })).rejects.toThrow(/unknown network "twon".*town/);

  site.plant.silent.add('switchgear.tie').add('kw');
  await site.advance('5s');
  await expect(call('power_flow')).rejects.toThrow('the state of tie (switchgear.tie) is unknown');
  const { warnings } = await call('power_flow', { open_branches: [6] });
  expect(warnings).toEqual(["no good reading of kw.farm, so the case file's figure stands in"]);

  site.plant.values['switchgear.mill'] = 2;
  await site.advance();
  await expect(call('power_flow', { open_branches: [6] })).rejects.toThrow('mill (switchgear.mill) is unknown');
});

test("a dead bus's load is the case's, and not the nothing that its meter reads", async (context) => {
  const { site, call } = await town(context, { switches: { farm: { branch: 5, state: 'switchgear.tie' } } });
  Object.assign(site.plant.values, { 'switchgear.tie': false, 'kw.farm': 0 });
  await site.advance();
  expect(await call('power_flow')).toMatchObject({
    dead_buses: [36, 99],
    lost_load_mw: 5,
    warnings: [expect.stringContaining('no supply at bus 36')],
  });
  const restored = await call('power_flow', { open_branches: [6] });
  expect(restored.branches[4].p_to_mw).toBeCloseTo(-5, 6);

  site.plant.values['kw.farm'] = 3000;
  await site.advance();
  expect(await call('power_flow')).toMatchObject({ lost_load_mw: 3, warnings: [] });
});

test("an estimate from a site's points names the point that is wrong", async (context) => {
  const { site, call, truth } = await town(context, { buses: { ...TIES.buses, 20: { voltage: 'volts.mill' } } });
  expect((await call('state_estimation')).reason).toContain('unobservable');
  const sound = await call('state_estimation', { assume: 'case_loads' });
  expect(sound).toMatchObject({ bad_data: [], losses_mw: expect.closeTo(truth.losses_mw, 5) });

  site.plant.values['mw.line'] *= -1;
  await site.advance();
  const [{ name, could_also_be }] = (await call('state_estimation', { assume: 'case_loads' })).bad_data;
  expect([name, ...could_also_be]).toContain('mw.line');
});

test.for([
  [{ case: '/nowhere/town.m' }, 'networks.town.case: /nowhere/town.m: no such file'],
  [{ switches: { a: { branch: 8, state: 'switchgear.tie' } } }, "switches.a.branch: the case's rows run from 1 to 7"],
  [{ switches: { ...TIES.switches, b: { branch: 6, state: 'switchgear.mill' } } }, 'row 6 is already that of tie'],
  [{ switches: { a: { branch: 1, state: 'switchgear.ti' } } }, 'unknown point "switchgear.ti"'],
  [{ buses: { 8: { power: 'kw.farm' } } }, 'the case has no bus numbered 8'],
  [{ buses: { 7: { power: 'volts.grid' } } }, 'volts.grid has the unit V; it needs one like MW'],
  [{ buses: { 7: { power: 'switchgear.mill' } } }, 'switchgear.mill has no unit'],
])('the ties %j are refused', async ([ties, message], context) => {
  await expect(town(context, ties)).rejects.toThrow(message);
});

test('the command solves a case file with no daemon, and names the line of a fault', async (context) => {
  const call = (text) => gridwarden(['tool', 'call', 'power_flow', '--network', caseFile(context, text), '--json']);
  const [good, bad] = await Promise.all([call(AWKWARD), call(`${AWKWARD}mpc = ext2int(mpc);`)]);
  expect(good.code).toBe(0);
  expect(JSON.parse(good.stdout)).toEqual(await callOn(AWKWARD, 'power_flow'));
  expect(bad).toMatchObject({ code: 2, stderr: expect.stringContaining('town.m:41: cannot run "mpc = ext2int(mpc)"') });
});

test('the command prints a study that has no answer, and exits 1', async (context) => {
  const heavy = caseFile(
    context,
    `mpc.version = '2'; mpc.baseMVA = 100;
mpc.bus = [1 3 0 0 0 0 1 1 0 110 1 1.1 0.9; 2 1 501 0 0 0 1 1 0 110 1 1.1 0.9];
mpc.gen = [1 0 0 900 -900 1 100 1 900 0];
mpc.branch = [1 2 0 0.1 0 0 0 0 0 0 1 -360 360];`,
  );
  async function call(tool, input) {
    const { code, stdout } = await gridwarden([
      'tool',
      'call',
      tool,
      '--network',
      heavy,
      '--input',
      JSON.stringify(input),
      '--json',
    ]);
    return { code, ...JSON.parse(stdout) };
  }
  const generators = [{ name: 'G1', pmax_mw: 100, cost_per_mwh: 50 }];
  expect(await call('economic_dispatch', { load_mw: 101, generators })).toEqual({
    code: 1,
    converged: false,
    reason: expect.stringContaining('can give 100 MW'),
    warnings: [expect.stringContaining('the network is not used')],
  });
  expect(await call('topology_analysis', { least_loss: true })).toMatchObject({
    code: 1,
    least_loss: { converged: false },
  });
});
