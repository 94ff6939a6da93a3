import { fieldsOf, type IdfObject } from './idf.ts';

export type Setpoint = 'heating' | 'cooling';

/** A zone with a thermostat. `name` is the model's, `device` is fit for a point's id, and `people` key its PMV. */
export type Zone = { name: string; device: string; setpoints: Setpoint[]; people: string[] };

export const SETPOINTS = ['heating', 'cooling'] as const;

export const FACILITY = 'facility';

/** SingleHeatingOrCooling is absent: its one temperature serves both ends, so no band can be set on it. */
const CONTROLS: Record<Setpoint, RegExp> = {
  heating: /^ThermostatSetpoint:(SingleHeating|DualSetpoint)$/i,
  cooling: /^ThermostatSetpoint:(SingleCooling|DualSetpoint)$/i,
};

function deviceName(zone: string, taken: Set<string>): string {
  const words = zone.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['zone'];
  const stem = [...words.join('_')].slice(0, 58).join('');
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
  taken.add(name);
  return name;
}

export function thermostatZones(objects: IdfObject[]): Zone[] {
  const lists = new Map(fieldsOf(objects, 'ZoneList').map(([name = '', ...zones]) => [name.toUpperCase(), zones]));
  const taken = new Set([FACILITY]);
  const isSame = (a: string, b: string): boolean => a.toUpperCase() === b.toUpperCase();
  // People that are given to a list of zones get one name in each.
  const peopleIn = (zone: string): string[] =>
    fieldsOf(objects, 'People').flatMap(([name = '', target = '']) => {
      if (isSame(target, zone)) return name;
      return lists.get(target.toUpperCase())?.some((member) => isSame(member, zone)) ? `${zone} ${name}` : [];
    });
  return fieldsOf(objects, 'ZoneControl:Thermostat').flatMap(([, target = '', , ...controls]) => {
    const setpoints = SETPOINTS.filter((setpoint) => controls.some((control) => CONTROLS[setpoint].test(control)));
    const names = (lists.get(target.toUpperCase()) ?? [target]).filter((name) => name !== '');
    return names.map((name) => ({ name, device: deviceName(name, taken), setpoints, people: peopleIn(name) }));
  });
}
