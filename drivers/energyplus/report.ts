import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../src/core/errors.ts';
import { type Warnings, warningsIn } from './causes.ts';
import { fieldsOf, type IdfObject } from './idf.ts';

export type Totals = { electricity_kwh: number; fuel_kwh: number; hvac_kwh: number };

const SUMMARY = 'AnnualBuildingUtilityPerformanceSummary';
const HVAC_ROWS = ['Heating', 'Cooling', 'Fans', 'Pumps', 'Heat Rejection', 'Humidification', 'Heat Recovery'];
const TOLERANCE = 0.0005;
/** The report rounds each of its cells to 0.01 kWh. */
const ROUNDING_KWH = 0.1;

/** The objects that make EnergyPlus write its summary of end uses as CSV, beside the reports that the model asks for. */
export function reportObjects(objects: IdfObject[]): Record<string, string[]> {
  const own = fieldsOf(objects, 'Output:Table:SummaryReports')[0] ?? [];
  return {
    // The defaults, whatever files the model switches off.
    'OutputControl:Files': ['No'],
    'OutputControl:Table:Style': ['CommaAndHTML', 'JtoKWH'],
    'Output:Table:SummaryReports': [SUMMARY, ...own.filter((name) => name.toLowerCase() !== SUMMARY.toLowerCase())],
  };
}

/** A total that the tables lack is NaN, and so agrees with nothing. */
function totalsIn(tables: string): Totals {
  const rows = tables.split('\n').map((line) => line.split(',').map((cell) => cell.trim()));
  const endUses = rows.slice(rows.findIndex(([title]) => title === 'End Uses'));
  const header = endUses.find((cells) => cells[2] === 'Electricity [kWh]') ?? [];
  const kwh = (label: string, firstColumn: number): number =>
    endUses
      .find((cells) => cells[1] === label)
      ?.filter((_, column) => column >= firstColumn && header[column]?.endsWith('[kWh]'))
      .reduce((sum, cell) => sum + Number(cell), 0) ?? Number.NaN;
  return {
    electricity_kwh: Number(rows.find((cells) => cells[1] === 'Electricity Coming From Utility')?.[2]),
    fuel_kwh: kwh('Total End Uses', 3),
    hvac_kwh: HVAC_ROWS.reduce((sum, label) => sum + kwh(label, 2), 0),
  };
}

/** What EnergyPlus itself says of a finished run. It throws where that differs from the sum of the steps. */
export async function checkReport(folder: string, summed: Totals): Promise<Warnings & { energyplus_totals: Totals }> {
  const read = (file: string): Promise<string> => readFile(join(folder, file), 'utf8').catch(() => '');
  const reported = totalsIn(await read('eplustbl.csv'));
  for (const [key, kwh] of Object.entries(reported)) {
    const own = summed[key as keyof Totals];
    if (Math.abs(own - kwh) <= ROUNDING_KWH + TOLERANCE * kwh) continue;
    throw new Failure(
      `the steps add up to ${own.toFixed(2)} for ${key}, and EnergyPlus's own report gives ` +
        `${Number.isNaN(kwh) ? 'none' : kwh.toFixed(2)}, so there are no results`,
    );
  }
  return { energyplus_totals: reported, ...warningsIn(await read('eplusout.err')) };
}
