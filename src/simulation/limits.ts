import type { Setpoint, Zone } from '../../drivers/energyplus/zones.ts';
import { alwaysAllowed, type Scenario } from './scenario.ts';

type Limits = Scenario['limits'];
type Section = Record<string, object>;

function limit(limits: Limits, device: string, setpoint: Setpoint): object {
  const { occupied, empty, max_writes_per_day } = limits;
  const point = `${device}.occupancy`;
  return {
    min: Math.min(occupied[setpoint].min, empty[setpoint].min),
    max: Math.max(occupied[setpoint].max, empty[setpoint].max),
    max_step: Math.max(occupied.max_step, empty.max_step),
    // By the sensor, as Eco-Loop's are: a case holds from the first step that ends with people in.
    when: [
      { point, above: 0, ...occupied[setpoint], max_step: occupied.max_step },
      { point, is: 0, ...empty[setpoint], max_step: empty.max_step },
    ],
    max_writes_per_day,
    requires: [`${device}.temperature`],
    // What moves a setpoint "at the device" here is the model's schedule, and not a person to keep out of the way of.
    manual_hold: '0s',
  };
}

/** The sections of a site file that hold `writer` to a scenario's limits. */
export function safetySections(zones: Zone[], limits: Limits, writer: string, isExempt: boolean): object {
  const [heating, cooling] = [alwaysAllowed(limits, 'heating'), alwaysAllowed(limits, 'cooling')];
  const fallback = { heating: heating.min, cooling: cooling.max };
  const frost = { ...fallback, heating: Math.min(heating.max, cooling.max - limits.min_gap) };
  const overheat = { ...fallback, cooling: Math.max(cooling.min, heating.min + limits.min_gap) };
  const sections = { limits: {} as Section, interlocks: {} as Section, protections: {} as Section };
  for (const [index, { device, setpoints }] of zones.entries()) {
    for (const setpoint of setpoints) {
      sections.limits[`${device}.${setpoint}`] = {
        ...limit(limits, device, setpoint),
        writers: [writer],
        exempt: isExempt ? [writer] : [],
        fallback: fallback[setpoint],
      };
    }
    if (setpoints.length === 2) {
      const [low, high] = [`${device}.heating`, `${device}.cooling`];
      sections.interlocks[device] = { type: 'gap', low, high, min: limits.min_gap };
    }
    const protect = (name: string, test: object, values: Record<Setpoint, number>): void => {
      const write = Object.fromEntries(setpoints.map((setpoint) => [`${device}.${setpoint}`, values[setpoint]]));
      sections.protections[`${name}-${index + 1}`] = { point: `${device}.temperature`, ...test, write };
    };
    if (setpoints.includes('heating')) protect('frost', { below: limits.frost_c }, frost);
    if (setpoints.includes('cooling')) protect('overheat', { above: limits.overheat_c }, overheat);
  }
  return sections;
}
