// Runs a building with no request, then with a cap or an event on each weekday, and prints what docs/demand.md quotes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { installEnergyPlus } from '../drivers/energyplus/install.ts';
import { STEPS_PER_HOUR } from '../drivers/energyplus/period.ts';
import { mean } from '../src/core/arithmetic.ts';
import { runSimulation } from '../src/simulation/run.ts';
import { Runs } from '../src/simulation/runs.ts';
import { scenarioSchema } from '../src/simulation/scenario.ts';
import { readSteps, type Step } from '../src/simulation/steps.ts';

const text = (fallback: string): { type: 'string'; default: string } => ({ type: 'string', default: fallback });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: text('07-15'),
    to: text('07-21'),
    at: text('14:00'),
    controller: text('rule'),
    cases: text('90,80,event'),
    scenario: text('{}'),
  },
});
const [model, weather] = positionals;
if (!model || !weather) throw new Error('usage: node scripts/measure-demand.ts MODEL.idf WEATHER.epw');

const HOURS = 3;
const dataDir = mkdtempSync(join(tmpdir(), 'gridwarden-demand-'));
const installation = await installEnergyPlus();

async function run(requests: object[]): Promise<{ kwh: number; kh: number; peak: number; steps: Step[] }> {
  const given = JSON.parse(options.scenario);
  const scenario = scenarioSchema.parse({ ...given, demand: { ...given.demand, requests } });
  const controller = { name: options.controller === 'mpc' ? 'mpc' : 'rule' } as const;
  const job = { installation, model: String(model), weather: String(weather), from: options.from, to: options.to };
  const result = await runSimulation({ ...job, controller, scenario, dataDir, logLevel: 'error' });
  const steps = await Array.fromAsync(readSteps(new Runs(dataDir).folder(result.run_id), result.steps));
  return { kwh: result.electricity_kwh, kh: result.discomfort_kh ?? Number.NaN, peak: result.peak_kw, steps };
}

const round = (value: number): number => Math.round(value * 100) / 100;
/** The powers of `HOURS` hours, `later` such spans after a start. */
const powers = (steps: Step[], start: number, later = 0): number[] =>
  steps
    .slice(start + later * HOURS * STEPS_PER_HOUR)
    .slice(0, HOURS * STEPS_PER_HOUR)
    .map(({ power_kw }) => power_kw);

try {
  const usual = await run([]);
  const starts = usual.steps.flatMap(({ time }, index) =>
    time.includes(`T${options.at}`) && new Date(time).getUTCDay() % 6 !== 0 ? [index] : [],
  );
  const rows: Record<string, object> = {
    none: { kwh: round(usual.kwh), peak_kw: round(usual.peak), kh: round(usual.kh) },
  };
  for (const name of options.cases.split(',')) {
    // A cap is a percentage of the highest power that the same hours had with no request.
    const caps = starts.map(
      (start) => round((Math.max(...powers(usual.steps, start)) * Number(name)) / 100) || undefined,
    );
    const from = (start: number): string | undefined => usual.steps[start]?.time.slice(5, 16);
    const { kwh, kh, peak, steps } = await run(
      starts.map((start, day) => ({ from: from(start), for: `${HOURS}h`, cap_kw: caps[day] })),
    );
    const excesses = starts.flatMap((start, day) => powers(steps, start).map((kw) => kw - (caps[day] ?? Number.NaN)));
    const rise = (of: (kw: number[]) => number, later: number): number[] =>
      starts.map((start) => of(powers(steps, start, later)) - of(powers(usual.steps, start, later)));
    const highest = (kw: number[]): number => Math.max(...kw);
    const inUse = steps.flatMap(({ zones }) => Object.values(zones).filter(({ occupancy }) => occupancy));
    rows[name] = {
      kwh: round(kwh),
      peak_kw: round(peak),
      kh: round(kh),
      ...(name !== 'event' && {
        held: `${excesses.filter((kw) => kw <= 0).length}/${excesses.length}`,
        worst_excess_kw: round(highest(excesses)),
      }),
      mean_cut_kw: round(-mean(rise(mean, 0))),
      peak_before_kw: round(highest(rise(highest, -1))),
      peak_after_kw: round(highest(rise(highest, 1))),
      mean_after_kw: round(mean(rise(mean, 1))),
      operative_c: [Math.min, Math.max]
        .map((most) => round(most(...inUse.flatMap((zone) => zone.operative_c ?? []))))
        .join('-'),
    };
  }
  console.table(rows);
} finally {
  rmSync(dataDir, { recursive: true, force: true });
}
