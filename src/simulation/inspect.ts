import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { warningsIn } from '../../drivers/energyplus/causes.ts';
import { energyPlusDriver } from '../../drivers/energyplus/driver.ts';
import { type Job, prepare } from '../../drivers/energyplus/prepare.ts';
import { FACILITY } from '../../drivers/energyplus/zones.ts';
import { withSession } from './session.ts';
import { controllableZones } from './site.ts';

export type Inspection = {
  energyplus_version: string;
  from: string;
  to: string;
  first_weekday: string;
  fuels: string[];
  zones: { name: string; device: string; controlled: boolean; reason?: string; has_pmv: boolean }[];
  points: { id: string; unit: string | undefined; writable: boolean }[];
  energyplus_messages: string[];
};

/** What a run would find in a model. It takes one step, since only EnergyPlus can say which points there are. */
export async function inspectModel(job: Omit<Job, 'folder'>, signal?: AbortSignal): Promise<Inspection> {
  const folder = await mkdtemp(join(tmpdir(), 'gridwarden-prepare-'));
  try {
    const prepared = await prepare({ ...job, folder, isQuiet: true });
    const { from, to, startWall } = prepared.period;
    return await withSession(prepared, signal, async (session) => {
      const frame = await session.step();
      const driver = energyPlusDriver(session);
      const pointsOf = (device: string, zone?: string): Inspection['points'] =>
        Object.entries(driver.points({ zone })).map(([name, { unit, writable }]) => ({
          id: `${device}.${name}`,
          unit,
          writable,
        }));
      const controllable = controllableZones(session);
      const zones = session.zones.map((zone, index) => {
        const controlled = controllable.includes(zone);
        const reason =
          zone.setpoints.length > 0 ? 'it has no People' : 'its thermostat has no heating or cooling setpoint';
        const has_pmv = frame?.zones[index]?.pmv !== undefined;
        return { name: zone.name, device: zone.device, controlled, ...(!controlled && { reason }), has_pmv };
      });
      return {
        energyplus_version: session.version,
        from,
        to,
        first_weekday: new Date(startWall).toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' }),
        fuels: Object.keys(frame?.fuels ?? {}),
        zones,
        points: [...pointsOf(FACILITY), ...session.zones.flatMap(({ device, name }) => pointsOf(device, name))],
        energyplus_messages: warningsIn(await readFile(join(folder, 'eplusout.err'), 'utf8')).energyplus_messages,
      };
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
