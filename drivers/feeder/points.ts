import type { Instant } from '../../src/core/clock.ts';
import type { PointSpec, Value } from '../../src/core/point.ts';
import type { SolvedFlow } from '../../src/grid/flow/result.ts';
import type { Network } from '../../src/grid/network/network.ts';
import type { Feeder } from './feeder.ts';

/** `flow` is undefined where it has not converged. */
type Moment = { feeder: Feeder; now: Instant; network: Network; flow: SolvedFlow | undefined };

export type FeederPoint = Pick<PointSpec, 'type' | 'unit' | 'nearest'> & {
  read(moment: Moment): Value | undefined;
  write?(feeder: Feeder, value: Value): void;
};
type Named = [name: string, point: FeederPoint];

function meter(unit: string, read: (flow: SolvedFlow, network: Network) => number | undefined): FeederPoint {
  return { type: 'number', unit, read: ({ flow, network }) => flow && read(flow, network) };
}

export function feederPoints({ buses, branches, generators }: Network): Map<string, FeederPoint> {
  const knob = (key: 'fault' | 'stuck' | 'loadScale', holds: (value: number) => boolean): FeederPoint => ({
    type: 'number',
    nearest: (value) => (value >= 0 && holds(value) ? value : undefined),
    read: ({ feeder }) => feeder[key],
    write: (feeder, value) => Object.assign(feeder, { [key]: value }),
  });
  const isRow = (value: number): boolean => Number.isInteger(value) && value <= branches.length;
  return new Map([
    ['fault', knob('fault', isRow)],
    ['stuck', knob('stuck', isRow)],
    ['load_scale', knob('loadScale', Number.isFinite)],
    ['losses', meter('MW', ({ lossesMw }) => lossesMw)],
    [
      'load',
      meter('MW', (flow, network) =>
        network.buses.reduce((sum, { loadMw }, bus) => sum + (flow.buses[bus]?.energised ? loadMw : 0), 0),
      ),
    ],
    ...branches.flatMap(({ from }, branch) => branchPoints(branch, from, buses[from]?.baseKv ?? 0)),
    ...buses.flatMap(({ id }, bus) => busPoints(id, bus)),
    ...generators.flatMap(({ bus }, generator) => generatorPoints(generator, buses[bus]?.type === 'reference')),
  ]);
}

function branchPoints(branch: number, from: number, baseKv: number): Named[] {
  const row = branch + 1;
  function amperes({ buses, branches }: SolvedFlow): number | undefined {
    const mva = Math.hypot(branches[branch]?.pFromMw ?? 0, branches[branch]?.qFromMvar ?? 0);
    return mva && (1000 * mva) / (Math.sqrt(3) * baseKv * (buses[from]?.vmPu ?? 0));
  }
  const closed: FeederPoint = {
    type: 'boolean',
    read: ({ feeder }) => feeder.closed[branch],
    write(feeder, value) {
      if (feeder.stuck !== row) feeder.closed[branch] = value === true;
    },
  };
  return [
    [`switch${row}`, closed],
    [`indicator${row}`, { type: 'boolean', read: ({ feeder, now }) => feeder.isLit(branch, now) }],
    [`branch${row}_power`, meter('MW', (flow) => flow.branches[branch]?.pFromMw)],
    [`branch${row}_reactive_power`, meter('Mvar', (flow) => flow.branches[branch]?.qFromMvar)],
    ...(baseKv > 0 ? [[`branch${row}_current`, meter('A', amperes)] satisfies Named] : []),
  ];
}

function busPoints(id: number, bus: number): Named[] {
  const load = (unit: string, key: 'loadMw' | 'loadMvar'): FeederPoint =>
    meter(unit, (flow, { buses }) => (flow.buses[bus]?.energised ? buses[bus]?.[key] : 0));
  return [
    [`bus${id}_voltage`, meter('pu', (flow) => flow.buses[bus]?.vmPu)],
    [`bus${id}_power`, load('MW', 'loadMw')],
    [`bus${id}_reactive_power`, load('Mvar', 'loadMvar')],
  ];
}

/** A source makes up the balance, and so has no setpoint. */
function generatorPoints(generator: number, isSource: boolean): Named[] {
  const name = `generator${generator + 1}`;
  const setpoint: FeederPoint = {
    type: 'number',
    unit: 'MW',
    read: ({ feeder }) => feeder.setpointsMw[generator],
    write: (feeder, value) => feeder.setpointsMw.splice(generator, 1, Number(value)),
  };
  return [
    [`${name}_power`, meter('MW', (flow) => flow.generators[generator]?.pMw)],
    [`${name}_reactive_power`, meter('Mvar', (flow) => flow.generators[generator]?.qMvar)],
    ...(isSource ? [] : [[`${name}_setpoint`, setpoint] satisfies Named]),
  ];
}
