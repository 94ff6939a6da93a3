// A stand-in for a model that keeps only who is in when. EnergyPlus runs a year of it in a fraction of the time.
import { fieldsOf, type IdfObject } from './idf.ts';
import type { Zone } from './zones.ts';

/** Zones whose people keep the same hours share a room. `rooms[roomOf[index]]` stands for the zone of that index. */
export type Attendance = { text: string; rooms: Zone[]; roomOf: number[] };

const CALENDAR = /^(version|timestep|runperiod.*|scheduletypelimits|schedule:(?!file:shading).*)$/;
/** These can move people, or their schedules, in ways that only the whole model shows. */
const MEDDLERS = /^(energymanagementsystem:actuator|externalinterface.*|pythonplugin:.*|space.*)$/;
/** The field of a People object that holds the figure, for each way of counting them. */
const LEVELS: Record<string, number> = { '': 4, people: 4, 'people/area': 5, 'area/person': 6 };

const SHELL = `
SimulationControl, No, No, No, No, Yes;
Building, Stand-in, 0, Suburbs, 0.5, 0.5, MinimalShadowing, 2, 1;
GlobalGeometryRules, UpperLeftCorner, Counterclockwise, World;
Material:NoMass, Board, Rough, 1;
Construction, Board, Board;
Schedule:Constant, gridwarden activity, , 100;`;

function room(name: string, schedules: string[]): string {
  return [
    `Zone, ${name}, 0, 0, 0, 0, 1, 1, 3, 3000;`,
    `BuildingSurface:Detailed, ${name} roof, Roof, Board, ${name}, , Outdoors, , NoSun, NoWind, , 4,`,
    '  0,30,3, 0,0,3, 30,0,3, 30,30,3;',
    ...schedules.map(
      (hours, index) => `People, ${name} ${index}, ${name}, ${hours}, People, 1, , , 0, , gridwarden activity;`,
    ),
  ].join('\n');
}

const upper = (text = ''): string => text.toUpperCase();

/** The schedules of a zone's People. Undefined where some of them might number nobody. */
function schedulesIn({ name, people }: Zone, objects: IdfObject[]): string[] | undefined {
  const own = fieldsOf(objects, 'People').filter(
    ([key = '']) => people.includes(key) || people.includes(`${name} ${key}`),
  );
  const hasFloor = fieldsOf(objects, 'BuildingSurface:Detailed').some(
    ([, type, , zone]) => upper(type) === 'FLOOR' && upper(zone) === upper(name),
  );
  const hasSomeone = (fields: string[]): boolean => Number(fields[LEVELS[fields[3]?.toLowerCase() ?? ''] ?? -1]) > 0;
  if (own.length !== people.length || (own.length > 0 && !hasFloor) || !own.every(hasSomeone)) return undefined;
  return own.map(([, , schedule = '']) => schedule);
}

/** Undefined where only the whole model can tell. */
export function attendanceModel(objects: IdfObject[], zones: Zone[]): Attendance | undefined {
  const schedules = zones.map((zone) => schedulesIn(zone, objects));
  if (zones.length === 0 || schedules.includes(undefined) || objects.some(({ type }) => MEDDLERS.test(type))) {
    return undefined;
  }
  const keys = schedules.map((names) => names?.join() ?? '');
  const distinct = [...new Set(keys)];
  const rooms = distinct.map((_, index): Zone => ({ name: `room ${index}`, device: '', setpoints: [], people: [] }));
  const text = [
    ...objects.filter(({ type }) => CALENDAR.test(type)).map(({ type, fields }) => `${[type, ...fields].join()};`),
    SHELL,
    ...distinct.map((key, index) => room(`room ${index}`, key === '' ? [] : key.split(','))),
  ].join('\n');
  return { text, rooms, roomOf: keys.map((key) => distinct.indexOf(key)) };
}
