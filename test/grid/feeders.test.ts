import { expect, test } from 'vitest';
import { locateFault } from '../../src/grid/faults/locate.ts';
import { withOpen } from '../../src/grid/network/network.ts';
import { planRestoration } from '../../src/grid/restoration/plan.ts';
import { liveBuses } from '../../src/grid/topology/forest.ts';
import { leastLoss } from '../../src/grid/topology/least-loss.ts';
import { AWKWARD, callOn, publicCase, publicText } from './cases.ts';
import { leastLosses, mostLoad } from './exhaustive.ts';

const TIES = [32, 33, 34, 35, 36];
const rows = (places) => places.map(({ branch }) => branch);

/** In these cases every closed branch points away from the source. */
function upTo({ branches }, branch) {
  const above = branches.findIndex(({ to, closed }) => closed && to === branches[branch].from);
  return above < 0 ? [branch] : [...upTo({ branches }, above), branch];
}

/** Twelve buses of the case, with seeded loads and impedances, wired as a random tree with four ties. */
function randomFeeder(model, seed, loadMw) {
  let state = seed;
  function random() {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  }
  const line = (from, to, closed) => ({
    ...model.branches[0],
    from,
    to,
    closed,
    r: 0.02 + random() / 8,
    x: random() / 8,
  });
  const buses = model.buses
    .slice(0, 12)
    .map((bus, at) => ({ ...bus, loadMw: at && random() * loadMw, loadMvar: at && (random() * loadMw) / 2 }));
  const tree = buses.slice(1).map((_, at) => line(Math.max(0, at - Math.floor(random() * 3)), at + 1, true));
  const ties = [0, 1, 2, 3].map((at) => line(at, 6 + Math.floor(random() * 6), false));
  return { ...model, buses, branches: [...tree, ...ties] };
}

test('topology_analysis finds the islands, loops and paths of a switched network', async (context) => {
  const call = (input) => callOn(publicText(context, 'case33bw'), 'topology_analysis', input);
  expect(await call({ path: { from: 20, to: 24 } })).toMatchObject({
    radial: true,
    loops: [],
    path: [19, 18, 2, 22, 23],
  });
  const cut = await call({ open_branches: [22, 34, 35, 36, 37], path: { to: 25 } });
  expect(cut).toMatchObject({ radial: false, dead_buses: [23, 24, 25], path: null });
  expect(cut.islands).toMatchObject([
    { energised: true, sources: [1] },
    { energised: false, load_mw: 0.93 },
  ]);
  expect(cut.loops.map((loop) => loop.toSorted((a, b) => a - b))).toEqual([[2, 3, 4, 5, 6, 7, 18, 19, 20, 33]]);
  await expect(call({ path: { to: 99 } })).rejects.toThrow('the case has no bus numbered 99');
  expect(await callOn(AWKWARD, 'topology_analysis', { path: { to: 36 } })).toMatchObject({
    dead_buses: [99],
    path: [3, 4, 5],
  });
});

test('the least-loss configuration of case33bw loses 139.551 kW', async (context) => {
  const { least_loss } = await callOn(publicText(context, 'case33bw'), 'topology_analysis', { least_loss: true });
  expect(least_loss).toMatchObject({ open_branches: [7, 9, 14, 32, 37], to_close: [33, 34, 35, 36], violations: [] });
  expect(least_loss.losses_mw).toBeCloseTo(0.139551, 6);
});

test('on random networks the searches for least loss and for most load match exhaustive ones', (context) => {
  const model = publicCase(context, 'case33bw');
  let shed = 0;
  for (let seed = 1; seed <= 20; seed++) {
    const light = randomFeeder(model, seed * 7919, 0.3);
    const operable = [...light.branches.keys()];
    expect(leastLoss(light, operable).flow.lossesMw).toBeCloseTo(leastLosses(light), 7);
    const network = withOpen(randomFeeder(model, seed * 7919, 3), [0, 1, 2, 11, 12, 13, 14]);
    const plan = planRestoration({ network, operable, unknown: [], faulted: [2], barred: [], kept: [] });
    expect(plan.restoredMw).toBeCloseTo(mostLoad(network, [2]), 7);
    shed += plan.dead.length > 1;
  }
  expect(shed).toBeGreaterThan(10);
});

test('a plan moves load that has a supply only where that restores more, and never drops it', (context) => {
  const whole = publicCase(context, 'case33bw');
  function after(faulted) {
    const network = withOpen(whole, [faulted, ...TIES]);
    const live = liveBuses(network);
    const kept = [...live.keys()].filter((bus) => live[bus]);
    const operable = [...whole.branches.keys()];
    const plan = planRestoration({ network, operable, unknown: [], faulted: [faulted + 1], barred: [], kept });
    const moved = plan.steps.filter(({ branch, close }) => !close && live[whole.branches[branch].to]);
    return [plan.dead.filter((bus) => live[bus]), moved.length > 0, plan.dead.length];
  }
  expect(after(9)).toEqual([[], false, 1]);
  expect(after(21)).toEqual([[], true, 1]);
});

test('the search for least loss moves only switches, and says where that leaves a loop', (context) => {
  const network = publicCase(context, 'case33bw');
  expect(leastLoss(network, [7, 34]).open).toEqual([7, 32, 33, 35, 36]);
  expect(leastLoss(withOpen(network, [33, 34, 35, 36]), [0]).why).toMatch(/in a loop that no switch can open/);
});

test('with a switch at both ends of the faulted line, a plan restores as much as exhaustive search', (context) => {
  const whole = publicCase(context, 'case33bw');
  for (const [faulted, line] of whole.branches.slice(0, 32).entries()) {
    const half = { ...line, r: line.r / 2, x: line.x / 2 };
    const buses = [...whole.buses, { ...whole.buses[1], id: 34, loadMw: 0, loadMvar: 0 }];
    const branches = [...whole.branches.with(faulted, { ...half, to: 33 }), { ...half, from: 33 }];
    const network = withOpen({ ...whole, buses, branches }, [0, ...TIES]);
    const plan = planRestoration({
      network,
      operable: [...branches.keys()],
      unknown: [],
      faulted: [33],
      barred: [],
      kept: [],
    });
    expect(mostLoad(network, [33], plan.restoredMw - 1e-6)).toBeCloseTo(plan.restoredMw, 8);
  }
});

test.for(['case33bw', 'case69'])(
  'a fault on any branch of %s is located, whatever one indicator does',
  (name, context) => {
    const network = publicCase(context, name);
    const lines = [...network.branches.keys()].filter((branch) => network.branches[branch].closed);
    const baseOhm = network.buses[0].baseKv ** 2 / network.baseMva;
    const missed = [];
    for (const faulted of lines) {
      const path = upTo(network, faulted);
      const truth = lines.map((branch) => [branch, path.includes(branch)]);
      const locate = (indicators, reactance) =>
        locateFault(network, { indicators: new Map(indicators), switched: new Set(), reactance });
      expect(locate(truth).places).toEqual([{ branch: faulted, wrong: [] }]);

      const pu = path.reduce((sum, branch) => sum + network.branches[branch].x * (branch === faulted ? 0.3 : 1), 0);
      const reactance = { ohm: pu * baseOhm, branch: 0, tolerance: 0 };
      expect(locate(truth, reactance).places).toMatchObject([{ branch: faulted, along: expect.closeTo(0.3, 6) }]);
      for (const [at, [branch, isLit]] of truth.entries()) {
        const [missing, wrong] = [truth.toSpliced(at, 1), truth.with(at, [branch, !isLit])].map((shown) =>
          locate(shown),
        );
        if (!missing.why && !rows(missing.places).includes(faulted)) missed.push([faulted, 'missing', branch]);
        if (!wrong.why && !rows([...wrong.places, ...wrong.unlikely]).includes(faulted))
          missed.push([faulted, 'wrong', branch]);
        if ((missing.why || wrong.why) && faulted !== 0) missed.push([faulted, 'gave up', branch]);
      }
    }
    expect(missed).toEqual([]);
  },
);

test('fault_location widens its answer, names a wrong indicator, or says why it cannot tell', async (context) => {
  const call = (input) => callOn(publicText(context, 'case33bw'), 'fault_location', input);
  const wide = await call({ indicated: [1, 2, 3], unknown: [4] });
  expect([rows(wide.places), wide.warnings]).toEqual([[3, 4], [expect.stringMatching(/these 2 branches/)]]);
  expect((await call({ indicated: [1, 2, 4, 5] })).places).toEqual([{ branch: 5, from: 5, to: 6, wrong_indicator: 3 }]);
  // The reactances of branches 1 to 4 are 0.047, 0.2511, 0.1864 and 0.1941 ohm.
  expect(await call({ indicated: [1, 2, 3], reactance_ohm: 0.58155, ohm_per_km: 0.35 })).toMatchObject({
    places: [{ branch: 4, along_percent: 50, wrong_indicator: 4 }],
    distance_km: 1.662,
  });
  expect(rows((await call({ reactance_ohm: 0.15 })).places)).toEqual([2, 18]);

  const why = async (input) => (await call(input)).reason;
  expect(await call({ indicated: [] })).toMatchObject({
    converged: false,
    reason: expect.stringMatching(/no indicator shows a fault/),
  });
  expect(await why({ reactance_ohm: 99 })).toMatch(/past the end of every line/);
  expect(await why({ indicated: [1, 2, 3, 4, 18, 19] })).toMatch(/several faults/);
  expect(await why({ indicated: [1], open_branches: [] })).toMatch(/needs a radial network/);
  await expect(call({ indicated: [38] })).rejects.toThrow('there is no branch 38');
  await expect(call({ reactance_ohm: 1, measured_at: 33 })).rejects.toThrow('branch 33 is open');
});
