/** Seeded, and near enough to a standard normal. */
export function noise(seed) {
  let state = seed;
  function uniform() {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  }
  return () => Array.from({ length: 12 }, uniform).reduce((sum, value) => sum + value, -6);
}

/** Simulated meters on a result of `power_flow`: each bus's voltage and power, and each branch's at its from end. */
export function metersOn(network, flow, sigma, error = () => 0) {
  const meter = (where, quantity, value, own) => ({ ...where, quantity, value: value + own * error(), sigma: own });
  const generated = (id, key) => flow.generators.reduce((sum, own) => sum + (own.bus === id ? own[key] : 0), 0);
  return [
    ...flow.buses.flatMap(({ id, vm_pu }, k) =>
      vm_pu === null
        ? []
        : [
            meter({ bus: id }, 'vm_pu', vm_pu, 0.004),
            meter({ bus: id }, 'p_mw', network.buses[k].loadMw - generated(id, 'p_mw'), sigma),
            meter({ bus: id }, 'q_mvar', network.buses[k].loadMvar - generated(id, 'q_mvar'), sigma),
          ],
    ),
    ...flow.branches.flatMap(({ branch, p_from_mw, q_from_mvar }) => [
      meter({ branch }, 'p_mw', p_from_mw, sigma),
      meter({ branch }, 'q_mvar', q_from_mvar, sigma),
    ]),
  ];
}
