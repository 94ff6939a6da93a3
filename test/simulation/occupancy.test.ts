import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { attendanceModel } from '../../drivers/energyplus/attendance.ts';
import { parseIdf } from '../../drivers/energyplus/idf.ts';
import { prepare } from '../../drivers/energyplus/prepare.ts';
import { thermostatZones } from '../../drivers/energyplus/zones.ts';
import { surveyOccupancy } from '../../src/simulation/occupancy.ts';
import {
  CABIN,
  cabinDay,
  needEnergyPlus,
  runToEnd,
  scratchFolder,
  startSession,
} from '../drivers/energyplus/fixtures.ts';

const BUSY = `${CABIN.replace('Staff, Büro 1, Always', 'Staff, Büro 1, In')}
Schedule:Compact, In, , Through: 12/31, For: Holidays, Until: 24:00, 0,
  For: AllOtherDays, Until: 08:15, 0, Until: 17:00, 0.5, Until: 24:00, 0;
RunPeriodControl:DaylightSavingTime, 7/16, 10/1;
RunPeriodControl:SpecialDays, Fair, 7/17, 1, Holiday;
Schedule:File, Rounds, , rounds.csv, 1, 0;
ZoneList, All, Büro 1, Store;
People, Guard, All, Rounds, Area/Person, , , 25, 0.3, , Seated;`;
const THERMOSTAT = 'ZoneControl:Thermostat, Own, Büro 1, Always;';

function standIn(text) {
  const objects = parseIdf(text + THERMOSTAT);
  return attendanceModel(objects, thermostatZones(objects));
}

test.for([
  ['a stand-in', BUSY, true],
  ['the whole model, where some People number nobody', BUSY.replace('People, 2,', 'People, 0,'), false],
])('the survey finds who is in as a run does, by %s', async ([, idf, hasStandIn], context) => {
  const installation = await needEnergyPlus(context);
  vi.stubEnv('GRIDWARDEN_CACHE', scratchFolder(context));
  vi.stubEnv('ENERGYPLUS_HOME', installation.home);
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const job = { ...(await cabinDay(context, idf)), to: '07-17' };
  const rounds = Array.from({ length: 8760 }, (_, hour) => Number(hour % 24 === 2));
  writeFileSync(join(dirname(job.model), 'rounds.csv'), rounds.join('\n'));
  expect(standIn(idf) !== undefined).toBe(hasStandIn);

  const { zones } = await surveyOccupancy(await prepare({ ...job, installation, folder: scratchFolder(context) }));
  const frames = await runToEnd(await startSession(context, job));
  const seen = (zone) => frames.map((frame) => Number(frame.zones[zone].occupancy > 0)).join('');
  expect(zones).toEqual({ büro_1: seen(0), store: seen(1) });
  expect(zones.store).toMatch(/^0{8}1{4}0+1{4}0+1{4}0+$/);
  // The second day starts an hour early, and the third is a holiday.
  if (hasStandIn) expect([...zones.büro_1.matchAll(/1{5,}/g)].map(({ index }) => index)).toEqual([33, 96 + 29]);
});

test.for([
  ['a program of its own', `${CABIN}EnergyManagementSystem:Actuator, Crowd, Staff, People, Number of People;`],
  ['spaces', `${CABIN}Space, Corner, Büro 1;`],
  ['no floor to count people by', CABIN.replace('Büro 1 floor, Floor', 'Büro 1 floor, Ceiling')],
])('a model with %s has no stand-in', ([, idf]) => {
  expect(standIn(CABIN)).toBeDefined();
  expect(standIn(idf)).toBeUndefined();
});
