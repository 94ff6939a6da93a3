// Sources at buses 1 and 9. Bus 4 hangs on bus 3 with no switch, and the ties t and u are open.
//   1 -a- 2 -b- 3 -c- 5 -u- 9
//         2 -d- 6 -t- 5
import { NO_FAULT } from '../../../src/safety/faults.ts';
import { NOW, situation } from './situation.ts';

const ENDS = { a: [1, 2], b: [2, 3], c: [3, 5], d: [2, 6], t: [6, 5], u: [9, 5] };

/** Each switch `x` has the points `x` and `x_fault`. `own` changes a switch, and `read` gives the times of readings. */
export function ring({ values = {}, own = {}, memory, read = {}, ...options } = {}) {
  const switches = Object.entries(ENDS).map(([name, [from, to]]) => {
    return { name, from, to, state: name, command: name, faultIndicator: `${name}_fault`, ...own[name] };
  });
  const wiring = { sources: [1, 9], links: [{ from: 3, to: 4 }], switches };
  const writable = [...switches.map(({ command }) => command), 'earth', 'fan'];
  const usual = switches.flatMap(({ name, command }) => [
    [command, false],
    [name, !'tu'.includes(name)],
    [`${name}_fault`, false],
  ]);
  const site = situation(Object.fromEntries(writable.map((point) => [point, { kind: 'switch' }])), {
    values: { ...Object.fromEntries(usual), ...values },
    ...options,
  });
  for (const id of writable) site.policy.points.set(id, { id, type: typeof site.readings[id] });
  site.policy.networks = new Map([['town', wiring]]);
  site.faults = memory && new Map([['town', { ...NO_FAULT, ...memory }]]);
  const { sample } = site.snapshot;
  site.snapshot.sample = (id) => ({ ...sample(id), at: { mono: read[id] ?? NOW } });
  return { ...site, wiring };
}
