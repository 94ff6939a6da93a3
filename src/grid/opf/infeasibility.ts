import { listSome } from '../../core/text.ts';
import type { Island } from '../network/islands.ts';
import type { Network } from '../network/network.ts';
import { linear } from '../sparse/terms.ts';
import { minimise } from './interior-point.ts';
import { buildModel, type Method } from './model.ts';

/** In per unit. */
const NOTICEABLE = 1e-6;

const shown = (value: number): number => Number(value.toPrecision(5));

/** What rules out any dispatch, and shows without solving. */
export function plainObstacle(
  { buses, branches, generators }: Network,
  islands: Island[],
  method: Method,
): string | undefined {
  const running = Map.groupBy(
    generators.filter(({ inService }) => inService),
    ({ bus }) => bus,
  );
  const crossed = generators.findIndex(
    (own) => own.inService && (own.pMinMw > own.pMaxMw || (method === 'ac' && own.qMinMvar > own.qMaxMvar)),
  );
  if (crossed >= 0) return `generator ${crossed + 1} has a minimum above its maximum`;
  const squeezed = buses.find(({ type, vmMinPu, vmMaxPu }) => type !== 'isolated' && vmMinPu > vmMaxPu);
  if (squeezed && method === 'ac') return `bus ${squeezed.id} has a least voltage above its greatest`;

  const cutOff = islands
    .flatMap((island) => (island.references.length === 0 ? island.buses : []))
    .filter((bus) => buses[bus]!.type !== 'isolated' && buses[bus]!.loadMw > 0);
  if (cutOff.length > 0)
    return `the load at bus ${listSome(cutOff.map((bus) => `${buses[bus]!.id}`))} has no path to a source`;

  const canGain = method === 'ac' && branches.some(({ r }) => r < 0);
  for (const { buses: members, references } of islands) {
    if (references.length === 0) continue;
    const units = members.flatMap((bus) => running.get(bus) ?? []);
    const load = members.reduce(
      (sum, bus) => sum + buses[bus]!.loadMw + (method === 'dc' ? buses[bus]!.shuntMw : 0),
      0,
    );
    const [least, most] = [
      units.reduce((sum, own) => sum + own.pMinMw, 0),
      units.reduce((sum, own) => sum + own.pMaxMw, 0),
    ];
    const draws = `the load that bus ${buses[references[0]!]!.id} is joined to is ${shown(load)} MW, and the generators`;
    if (load > most + NOTICEABLE && !canGain) return `${draws} can give ${shown(most)} MW`;
    if (load < least - NOTICEABLE && method === 'dc') return `${draws} cannot give less than ${shown(least)} MW`;
  }
  return undefined;
}

/**
 * Lets each bus fall out of balance, and finds the least that they must. `why` says where, and what is in the way; it
 * is absent where `x` is feasible. Undefined where this search fails too.
 */
export function nearestFeasible(
  network: Network,
  islands: Island[],
  method: Method,
): { x: Float64Array; why?: string } | undefined {
  const { buses, baseMva } = network;
  const { program, balances, limitNames } = buildModel(network, islands, method);
  const gaps: { variable: number; bus: number; what: string }[] = [];
  for (const [bus, { p, q }] of balances)
    for (const [equation, unit] of [
      [p, 'MW'],
      [q, 'Mvar'],
    ] as const) {
      if (equation === undefined) continue;
      for (const sign of [-1, 1]) {
        const variable = program.variables.push({ start: 0, min: 0, max: Infinity }) - 1;
        program.equations[equation]!.terms.push(linear([variable], [sign]));
        program.costs.push(linear([variable], [1]));
        gaps.push({ variable, bus, what: `${unit} ${sign < 0 ? 'short' : 'over'}` });
      }
    }
  const nearest = minimise(program);
  if (!nearest) return undefined;
  const { x, pressures } = nearest;
  const open = gaps.filter(({ variable }) => x[variable]! > NOTICEABLE).sort((a, b) => x[b.variable]! - x[a.variable]!);
  if (open.length === 0) return { x };

  const totals = [...Map.groupBy(open, ({ what }) => what)].map(([what, group]) => {
    const total = group.reduce((sum, { variable }) => sum + x[variable]!, 0) * baseMva;
    return `${shown(total)} ${what} at bus ${listSome(group.map(({ bus }) => `${buses[bus]!.id}`))}`;
  });
  const binding = new Set(limitNames.filter((_, k) => pressures[k]! > 1e-3));
  const sources = new Set(islands.flatMap(({ references }) => references));
  const pinned = [...balances.keys()].filter((bus) => {
    const [v, { vmMinPu, vmMaxPu }] = [x[2 * bus + 1]!, buses[bus]!];
    return method === 'ac' && !sources.has(bus) && Math.min(v - vmMinPu, vmMaxPu - v) < NOTICEABLE;
  });
  const voltages =
    pinned.length > 0 ? [`the voltage limits of bus ${listSome(pinned.map((bus) => `${buses[bus]!.id}`))}`] : [];
  const limits =
    [listSome([...binding]), ...voltages].filter((text) => text !== '').join(', and ') || "the generators' limits";
  return { x, why: `the nearest dispatch is ${totals.join(', and ')}, held back by ${limits}` };
}
