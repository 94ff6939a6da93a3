import { basename } from 'node:path';
import { InvalidInput } from '../core/errors.ts';
import type { Result } from './result.ts';
import { FIGURES } from './summary.ts';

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

function obstacles(a: Result, b: Result): string[] {
  const file = (run: Result, kind: 'model' | 'weather'): string =>
    `${basename(run[kind])} (SHA-256 ${run[`${kind}_sha256`].slice(0, 8)})`;
  const period = ({ from, to }: Result): string => `${from} to ${to}`;
  return [
    a.model_sha256 !== b.model_sha256 && `model: ${file(a, 'model')} against ${file(b, 'model')}`,
    a.weather_sha256 !== b.weather_sha256 && `weather: ${file(a, 'weather')} against ${file(b, 'weather')}`,
    period(a) !== period(b) && `period: ${period(a)} against ${period(b)}`,
    a.energyplus_version !== b.energyplus_version &&
      `EnergyPlus version: ${a.energyplus_version} against ${b.energyplus_version}`,
  ].filter((line) => line !== false);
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
