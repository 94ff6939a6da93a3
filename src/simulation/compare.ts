import { basename } from 'node:path';
import { InvalidInput } from '../core/errors.ts';
import type { Result, Run } from './result.ts';
import { FIGURES, type Figure } from './summary.ts';

export type Comparison = {
  run_id: string;
  /** From the reference's figure, where both runs have one and that is not zero. */
  change_percent: Record<string, number | null>;
  /** Besides the controller. */
  differences: string[];
  less_outdoor_air: boolean;
};

type Ventilated = Pick<Result, 'outdoor_air_m3' | 'occupied_outdoor_air_m3'>;

const MAX_AIR_LOSS_PERCENT = 10;

export function changePercent(from: number | null, to: number | null): number | null {
  return !from || to === null ? null : (100 * (to - from)) / Math.abs(from);
}

/** Where fans cycle with the compressor, part of a saving is fresh air that people did not get. */
export function hasLessAir(reference: Ventilated, run: Ventilated): boolean {
  return (['outdoor_air_m3', 'occupied_outdoor_air_m3'] as const).some(
    (key) => (changePercent(reference[key], run[key]) ?? 0) < -MAX_AIR_LOSS_PERCENT,
  );
}

/** Why two runs cannot be compared. What is not yet known of an unfinished run is no obstacle. */
export function obstacles(a: Run, b: Run): string[] {
  const differs = (what: string, shown: (run: Run) => string | undefined, by = shown): string[] =>
    by(a) && by(b) && by(a) !== by(b) ? [`${what}: ${shown(a)} against ${shown(b)}`] : [];
  const file = (kind: 'model' | 'weather'): string[] =>
    differs(
      kind,
      (run) => `${basename(run[kind])} (SHA-256 ${run[`${kind}_sha256`]?.slice(0, 8)})`,
      (run) => run[`${kind}_sha256`],
    );
  return [
    ...file('model'),
    ...file('weather'),
    ...differs('period', ({ from, to }) => from && `${from} to ${to}`),
    ...differs('EnergyPlus version', (run) => (run.status === 'completed' ? run.energyplus_version : undefined)),
  ];
}

function differences(a: unknown, b: unknown, path: string[] = []): string[] {
  const isMap = (value: unknown): value is Record<string, unknown> =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  if (isMap(a) && isMap(b)) {
    return Object.keys({ ...a, ...b }).flatMap((key) => differences(a[key], b[key], [...path, key]));
  }
  const [was, is] = [a, b].map((value) => JSON.stringify(value) ?? 'none');
  return was === is ? [] : [`${path.join('.')} is ${is}, not ${was}`];
}

/** It throws where the two did not meet the same building, weather, days and physics. */
export function compareRuns(reference: Result, run: Result): Comparison {
  const found = obstacles(reference, run);
  if (found.length > 0) {
    throw new InvalidInput([`${reference.run_id} and ${run.run_id} cannot be compared:`, ...found].join('\n  '));
  }
  const settings = ({ scenario, gridwarden_version, llm }: Result): object => ({
    ...scenario,
    gridwarden_version,
    llm: reference.llm && run.llm && llm,
  });
  return {
    run_id: run.run_id,
    change_percent: Object.fromEntries(FIGURES.map(({ key }) => [key, changePercent(reference[key], run[key])])),
    differences: differences(settings(reference), settings(run)),
    less_outdoor_air: hasLessAir(reference, run),
  };
}

/** Such as "-2.9 %". A share of a percentage, or of a scale with a sign, would only mislead. */
export function shownChange({ key, unit }: Figure, comparison: Comparison | undefined): string | undefined {
  const change = comparison?.change_percent[key];
  if (typeof change !== 'number' || unit === '%' || key === 'pmv_mean') return undefined;
  return `${change > 0 ? '+' : ''}${change.toFixed(1)} %`;
}

/** What a reader must know before trusting the changes. */
export function caveats({ run_id, differences, less_outdoor_air }: Comparison): string[] {
  return [
    ...(less_outdoor_air ? [`${run_id} brings in over ${MAX_AIR_LOSS_PERCENT} % less outdoor air.`] : []),
    ...differences.map((difference) => `In ${run_id}, ${difference}.`),
  ];
}
