import { changePercent, hasLessAir } from '../../src/simulation/compare.ts';
import type { Result } from '../../src/simulation/result.ts';
import { CASES, type Entry, type Findings, signed } from './cases.ts';

export const HEADERS = {
  targets: ['Case', 'Target', 'Measured', 'Verdict'],
  figures: [
    ...['Case', 'Controller', 'Electricity, kWh', 'HVAC, kWh', 'HVAC cost', 'Peak, kW', 'Comfort, %', 'K·h'],
    ...['Outdoor air, 1000 m³', 'Humidity, %', 'HVAC against own', 'Against best fixed'],
  ],
};

export type Tables = Record<keyof typeof HEADERS, string[][]>;

function figures(run: Result): string[] {
  const air = [run.outdoor_air_m3, run.occupied_outdoor_air_m3].map((m3) =>
    m3 === null ? '-' : (m3 / 1000).toFixed(1),
  );
  return [
    ...[run.electricity_kwh, run.hvac_kwh].map((kwh) => kwh.toFixed(1)),
    ...[run.hvac_cost, run.peak_kw].map((value) => value.toFixed(2)),
    run.comfort_percent?.toFixed(1) ?? '-',
    run.discomfort_kh?.toFixed(2) ?? '-',
    air[0] === air[1] ? `${air[0]}` : `${air[0]} (${air[1]})`,
    run.humidity_percent?.toFixed(1) ?? '-',
  ];
}

function saving(reference: Result, run: Result): string {
  const isMarked = run.hvac_kwh < reference.hvac_kwh && hasLessAir(reference, run);
  return signed(changePercent(reference.hvac_kwh, run.hvac_kwh)) + (isMarked ? ' †' : '');
}

export function tablesOf(title: string, { own, entries, verdicts }: Findings): Tables {
  const pair = ({ run, fixed }: Entry): string[][] => {
    const isEqual = (fixed.discomfort_kh ?? 0) <= (run.discomfort_kh ?? 0);
    const name = `best fixed for \`${run.controller}\`${isEqual ? '' : ' ‡'}`;
    return [
      [title, name, ...figures(fixed), saving(own, fixed), ''],
      [title, `\`${run.controller}\``, ...figures(run), saving(own, run), saving(fixed, run)],
    ];
  };
  return {
    targets: verdicts.map(({ target, measured, isMet }) => [title, target, measured, isMet ? 'met' : '**missed**']),
    figures: [[title, 'own schedule', ...figures(own), '', ''], ...entries.flatMap(pair)],
  };
}

export function markdown(rows: string[][]): string[] {
  return rows.map((cells) => `| ${cells.join(' | ')} |`);
}

/** Puts one case's rows in the page's two tables, and leaves those of the other cases as they are. */
export function rewrite(page: string, title: string, tables: Tables): string {
  const lines = page.split('\n');
  for (const name of ['targets', 'figures'] as const) {
    const header = lines.indexOf(markdown([HEADERS[name]])[0] ?? '');
    if (header < 0) throw new Error(`the page has no table headed ${HEADERS[name].join(', ')}`);
    const length = [...lines.slice(header + 2), ''].findIndex((line) => !line.startsWith('|'));
    const old = lines.slice(header + 2, header + 2 + length);
    const rows = CASES.flatMap((other) =>
      other.title === title ? markdown(tables[name]) : old.filter((line) => line.startsWith(`| ${other.title} |`)),
    );
    lines.splice(header + 2, length, ...rows);
  }
  return lines.join('\n');
}
