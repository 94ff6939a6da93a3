// What the figures of a piece of equipment call for.
import { type Diagnosis, FAULTS } from './gases.ts';

export const STATUSES = ['normal', 'watch', 'alarm'] as const;
export type Finding = { status: Exclude<(typeof STATUSES)[number], 'normal'>; evidence: string };

export const ALARM_AT = { hotSpotC: 140, topOilC: 110, gasCondition: 3 };
const HOT_SPOT_C = { watch: 110, alarm: ALARM_AT.hotSpotC };
const WEAR = { watch: 0.8, alarm: 1 };

export function statusOf(findings: readonly Finding[]): (typeof STATUSES)[number] {
  return STATUSES.findLast((status) => findings.some((finding) => finding.status === status)) ?? 'normal';
}

export function heatFindings({ hotSpotC, topOilC }: { hotSpotC: number; topOilC: number }): Finding[] {
  const over = (status: Finding['status'], part: string, celsius: number, limit: number): Finding[] =>
    celsius > limit + 1e-9
      ? [{ status, evidence: `the ${part} reaches ${celsius.toFixed(1)} °C, over ${limit} °C` }]
      : [];
  const status = hotSpotC > HOT_SPOT_C.alarm ? 'alarm' : 'watch';
  return [
    ...over(status, 'hot spot', hotSpotC, HOT_SPOT_C[status]),
    ...over('alarm', 'top oil', topOilC, ALARM_AT.topOilC),
  ];
}

export function gasFindings({ condition, elevated, zone }: Diagnosis): Finding[] {
  if (elevated.length === 0) return [];
  const levels = elevated.map(({ gas, ppm, limitPpm }) => `${gas.toUpperCase()} is ${ppm} ppm, over ${limitPpm}`);
  const cause = zone ? [`Duval's triangle shows ${FAULTS[zone]} (${zone})`] : [];
  return [
    { status: condition >= ALARM_AT.gasCondition ? 'alarm' : 'watch', evidence: [...levels, ...cause].join('; ') },
  ];
}

/** However little it adds to the wear, one such interruption may have damaged the breaker. */
export function dutyFindings(interruptionsKa: readonly number[], ratedKa: number): Finding[] {
  const most = interruptionsKa.reduce((a, b) => Math.max(a, b), 0);
  if (most <= ratedKa) return [];
  return [{ status: 'alarm', evidence: `it has interrupted ${most} kA, over its rated ${ratedKa} kA` }];
}

/** `used` is a share of the rated life. */
export function wearFindings(part: 'contacts' | 'mechanism', used: number): Finding[] {
  if (used < WEAR.watch) return [];
  const evidence = `${Math.round(100 * used)} % of the life of the ${part} is used`;
  return [{ status: used < WEAR.alarm ? 'watch' : 'alarm', evidence }];
}
