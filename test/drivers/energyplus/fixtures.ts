import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installEnergyPlus, installObstacle } from '../../../drivers/energyplus/install.ts';
import { exampleFile, findEnergyPlus } from '../../../drivers/energyplus/installation.ts';
import { prepare } from '../../../drivers/energyplus/prepare.ts';
import { Session } from '../../../drivers/energyplus/session.ts';
import { needData } from '../../support/needs.ts';

/** EnergyPlus. Where this machine cannot install it, the test skips and names what is missing. */
export async function needEnergyPlus({ skip }) {
  const obstacle = findEnergyPlus() ? undefined : await installObstacle();
  return obstacle ? skip(obstacle) : installEnergyPlus();
}

export async function ecoLoopWeek(context) {
  await needEnergyPlus(context);
  return {
    model: needData(context, 'energyplus/ecoloop-baseline.idf'),
    weather: needData(context, 'weather/USA_IL_Chicago-OHare.Intl.AP.725300_TMY3.epw'),
    from: '07-15',
    to: '07-21',
  };
}

export function scratchFolder({ onTestFinished }) {
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(context, name, content) {
  const path = join(scratchFolder(context), name);
  writeFileSync(path, content);
  return path;
}

function room(name) {
  return `
Zone, ${name}, 0, 0, 0, 0, 1, 1, 3, 75;
BuildingSurface:Detailed, ${name} roof, Roof, Slab, ${name}, , Outdoors, , SunExposed, WindExposed, , 4,
  0,5,3, 0,0,3, 5,0,3, 5,5,3;
BuildingSurface:Detailed, ${name} floor, Floor, Slab, ${name}, , Adiabatic, , NoSun, NoWind, , 4,
  0,0,0, 0,5,0, 5,5,0, 5,0,0;
ElectricEquipment, ${name} plugs, ${name}, Always, EquipmentLevel, 1000;
HVACTemplate:Zone:IdealLoadsAirSystem, ${name}, Stat;`;
}

/** Two rooms with 1 kW of plug load each. Only the office has people, and the heating steps up at six. */
export const CABIN = `! A comment; with, separators
Building, Cabin, 0, Suburbs, 0.04, 0.4, MinimalShadowing, 25, 1;
GlobalGeometryRules, UpperLeftCorner, Counterclockwise, World;
Material, Concrete, Rough, 0.1, 1.0, 2000, 900;
Construction, Slab, Concrete;
Schedule:Constant, Always, , 1;
Schedule:Constant, Seated, , 120;
Schedule:Compact, Heating, , Through: 12/31, For: AllDays, Until: 06:00, 16, Until: 24:00, 24;
HVACTemplate:Thermostat, Stat, Heating, , , 27;
${room('Büro 1')}
${room('Store')}
People, Staff, Büro 1, Always, People, 2, , , 0.3, , Seated;
`;

/** A day of the cabin, or of another model, in Chicago's July. */
export async function cabinDay(context, idf = CABIN) {
  const installation = await needEnergyPlus(context);
  const model = scratchFile(context, 'cabin.idf', idf);
  return { model, weather: exampleFile(installation, 'weather'), from: '07-15', to: '07-15' };
}

export async function startSession(context, job) {
  const installation = await needEnergyPlus(context);
  const session = Session.start(await prepare({ ...job, installation, folder: scratchFolder(context) }));
  context.onTestFinished(() => session.close());
  return session;
}

export async function runToEnd(session) {
  const frames = [];
  while (await session.step()) frames.push(session.frame);
  return frames;
}
