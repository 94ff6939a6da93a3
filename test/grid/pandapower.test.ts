import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PANDAPOWER } from '../../scripts/python-peers.ts';
import { needProgram, ROOT } from '../support/needs.ts';
import { AWKWARD, callOn, publicText, read } from './cases.ts';
import { metersOn, noise } from './measurements.ts';

function sameVoltages({ buses }, { vm_pu, va_degree }, label) {
  const near = (values, digits) => values.map((value) => (value === null ? null : expect.closeTo(value, digits)));
  expect
    .soft(
      buses.map((bus) => bus.vm_pu),
      label,
    )
    .toEqual(near(vm_pu, 7));
  expect
    .soft(
      buses.map((bus) => bus.va_deg),
      label,
    )
    .toEqual(near(va_degree, 5));
}

function sameOutages({ contingencies }, theirs, label) {
  expect(Object.values(theirs).filter((own) => own?.violations.length > 0).length, label).toBeGreaterThan(0);
  for (const [name, expected] of Object.entries(theirs)) {
    const ours = contingencies.find(({ outage }) => outage.startsWith(`${name} `));
    const { converged = true, violations = [], lost_load_mw = 0 } = ours ?? {};
    const found = violations.map(({ kind, bus, branch }) => `${kind} ${bus ?? branch}`).sort();
    expect
      .soft(converged ? { violations: found, lost: expect.closeTo(lost_load_mw, 6) } : null, `${label}, ${name}`)
      .toEqual(expected);
  }
}

function samePrices({ total_cost, buses }, { cost, prices }, label) {
  expect.soft(total_cost, label).toBeCloseTo(cost, 2);
  expect
    .soft(
      buses.map((bus) => bus.price_per_mwh),
      label,
    )
    .toEqual(prices.map((price) => expect.closeTo(price, 3)));
}

const STUDIES = {
  flow: ['power_flow', sameVoltages],
  contingencies: ['contingency_analysis', sameOutages],
  prices: ['optimal_power_flow', samePrices, { method: 'dc' }],
  estimation: ['state_estimation', sameVoltages],
};

// One test, because Python takes longer to load pandapower than to answer.
test('flows, outages, prices and estimates agree with pandapower', { timeout: 300_000 }, async (context) => {
  const python = needProgram(context, 'python3');
  if (!existsSync(PANDAPOWER)) context.skip('pandapower is not installed; `npm test` needs pip or venv to install it');
  const ask = (study, name, input) => ({
    study,
    name,
    text: name === 'awkward' ? AWKWARD : publicText(context, name),
    ...input,
  });
  const requests = [
    ...['awkward', 'case9', 'case14', 'case30', 'case118', 'case33bw', 'case69', '118_ieee'].map((name) =>
      ask('flow', name),
    ),
    ask('flow', 'case118', { reactive_limits: true }),
    ...['awkward', '14_ieee', '5_pjm'].map((name) => ask('contingencies', name)),
    ...['30_ieee', 'case30'].map((name) => ask('prices', name)),
  ];
  for (const request of [ask('estimation', 'case9'), ask('estimation', '30_ieee')]) {
    const flow = await callOn(request.text, 'power_flow');
    requests.push({ ...request, measurements: metersOn(read(request.text), flow, 1, noise(5)) });
  }

  const answers = execFileSync(python, [join(ROOT, 'test/support/pandapower_peer.py')], {
    input: JSON.stringify(requests.map(({ name, ...request }) => request)),
    env: { ...process.env, PYTHONPATH: PANDAPOWER, OPENBLAS_NUM_THREADS: '1' },
  });
  for (const [k, { study, name, text, ...input }] of requests.entries()) {
    const [tool, compare, more] = STUDIES[study];
    compare(await callOn(text, tool, { ...input, ...more }), JSON.parse(answers)[k], `${study} of ${name}`);
  }
});
