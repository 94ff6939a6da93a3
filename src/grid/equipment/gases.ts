// Gases dissolved in a transformer's oil, in ppm.

/** The most that conditions 1, 2 and 3 of IEEE C57.104-2008 allow of each. */
const LIMITS = {
  h2: [100, 700, 1800],
  ch4: [120, 400, 1000],
  c2h2: [1, 9, 35],
  c2h4: [50, 100, 200],
  c2h6: [65, 100, 150],
  co: [350, 570, 1400],
} as const;

type Gas = keyof typeof LIMITS;
export type Gases = Record<'ch4' | 'c2h4' | 'c2h2', number> & { [Name in Gas]?: number | undefined };

export const FAULTS = {
  PD: 'partial discharges',
  D1: 'discharges of low energy',
  D2: 'discharges of high energy',
  T1: 'a thermal fault below 300 °C',
  T2: 'a thermal fault of 300 to 700 °C',
  T3: 'a thermal fault above 700 °C',
  DT: 'thermal and electrical faults together',
} as const;
export type DuvalZone = keyof typeof FAULTS;

export type Diagnosis = {
  /** From 1, which is normal, to 4. */
  condition: number;
  elevated: { gas: Gas; ppm: number; limitPpm: number }[];
  /** Undefined where the levels give no ground for one. */
  zone: DuvalZone | undefined;
};

/** The triangle has no healthy zone, so it is asked only where a gas of the oil is high. CO comes from the paper. */
export function diagnoseGases(gases: Gases): Diagnosis {
  const levels = (Object.keys(LIMITS) as Gas[]).flatMap((gas) => {
    const ppm = gases[gas];
    return ppm === undefined ? [] : { gas, ppm, limitPpm: LIMITS[gas][0] };
  });
  const elevated = levels.filter(({ ppm, limitPpm }) => ppm > limitPpm);
  const passed = levels.map(({ gas, ppm }) => LIMITS[gas].filter((limit) => ppm > limit).length);
  const zone = elevated.some(({ gas }) => gas !== 'co') ? duvalZone(gases) : undefined;
  return { condition: 1 + Math.max(...passed), elevated, zone };
}

/** Duval's triangle 1. Undefined where its three gases are all absent. */
export function duvalZone({ ch4, c2h4, c2h2 }: Gases): DuvalZone | undefined {
  const total = ch4 + c2h4 + c2h2;
  if (total === 0) return undefined;
  const share = (ppm: number): number => (100 * ppm) / total;
  const [methane, ethylene, acetylene] = [share(ch4), share(c2h4), share(c2h2)];
  if (methane >= 98) return 'PD';
  if (acetylene >= 13 && ethylene <= 23) return 'D1';
  if (acetylene >= (ethylene <= 40 ? 13 : 29)) return 'D2';
  if (acetylene <= 4 && ethylene <= 50) return ethylene <= 20 ? 'T1' : 'T2';
  return acetylene <= 15 && ethylene >= 50 ? 'T3' : 'DT';
}
