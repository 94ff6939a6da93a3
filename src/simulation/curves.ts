import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../core/errors.ts';
import { STEPS_FILE, type Step } from './steps.ts';

/** What a chart needs of a step, with one zone. Null is a value that the model does not have. */
export type CurveRow = { wall: number } & Pick<Step, 'power_kw' | 'hvac_kw'> &
  Record<'operative_c' | 'heating_c' | 'cooling_c' | 'occupancy', number | null>;

/** `next` is the byte to read on from, at once where there is `more`. */
export type Curves = { zones: string[]; rows: CurveRow[]; next: number; more: boolean };

const PAGE_BYTES = 8 << 20;
const NEWLINE = 0x0a;

function rowOf({ time, power_kw, hvac_kw, zones }: Step, zone: string): CurveRow {
  const { operative_c = null, heating_c = null, cooling_c = null, occupancy = null } = zones[zone] ?? {};
  return { wall: Date.parse(time), power_kw, hvac_kw, operative_c, heating_c, cooling_c, occupancy };
}

/** Those with people first, since they are what a controller is judged by. */
function zonesOf({ zones }: Step): string[] {
  const hasPeople = (zone: string): number => Number(zones[zone]?.occupancy !== undefined);
  return Object.keys(zones).sort((a, b) => hasPeople(b) - hasPeople(a));
}

/**
 * The whole lines from a byte on, of a run that may still be writing, with the first zone unless it has the one named. It reads
 * a little at a time, so that a year holds up no daemon's cycle.
 */
export async function readCurves(folder: string, start: number, zone: string): Promise<Curves> {
  const file = join(folder, STEPS_FILE);
  const curves: Curves = { zones: [], rows: [], next: start, more: false };
  let rest = Buffer.alloc(0);
  try {
    for await (const chunk of createReadStream(file, { start })) {
      rest = Buffer.concat([rest, chunk]);
      const end = rest.lastIndexOf(NEWLINE) + 1;
      for (const line of rest.toString('utf8', 0, end).split('\n').slice(0, -1)) {
        const step: Step = JSON.parse(line);
        if (curves.rows.length === 0) curves.zones = zonesOf(step);
        curves.rows.push(rowOf(step, curves.zones.includes(zone) ? zone : (curves.zones[0] ?? '')));
      }
      rest = rest.subarray(end);
      curves.next += end;
      if (curves.next - start >= PAGE_BYTES) return { ...curves, more: true };
    }
  } catch (error) {
    // The scored period has not begun.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return curves;
    throw new Failure(`cannot read ${file}: ${messageOf(error)}`);
  }
  return curves;
}
