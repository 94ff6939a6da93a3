import type { Value } from '../../../src/core/point.ts';
import type { Point } from '../points/points.ts';

type Values = Record<string, Value>;

const PHASES = ['l1', 'l2', 'l3'];
/** A device takes its readings at slightly different moments, and a wrong map is out by far more than this. */
const SLACK = { share: 0.25, watts: 50 };

/** The points whose values are evidence. They go by the names that the shipped profiles share. */
export function isTelling({ name, values }: Point): boolean {
  const names = /^((voltage|current|power)_l[123]|power|power_factor|frequency|temperature|(\w+_)?setpoint)$/;
  return names.test(name) || values !== undefined;
}

/** Whether readings make sense together. A wrong address in a wrong order can give one fine voltage, but no more. */
export function arePlausible(points: Point[], values: Values): boolean {
  if (!points.every(({ name }) => Object.hasOwn(values, name))) return false;
  return isMeter(values) || (isThermostat(values) && points.some((point) => point.values));
}

function isMeter(values: Values): boolean {
  const phases = PHASES.filter((phase) => `voltage_${phase}` in values).map((phase) => ({
    volts: Number(values[`voltage_${phase}`]),
    amps: Number(values[`current_${phase}`]),
    watts: Number(values[`power_${phase}`]),
  }));
  const live = phases.filter(({ volts }) => within(volts, 50, 500));
  const sum = phases.reduce((total, { watts }) => total + watts, 0);
  const flow = phases.reduce((total, { watts }) => total + Math.abs(watts), 0);
  return (
    // Single-phase meters answer with zeros for the phases that they lack.
    live.length > phases.length / 2 &&
    within(values.frequency, 45, 65) &&
    within(values.power_factor ?? 0, -1, 1) &&
    phases.every(
      ({ volts, amps, watts }) => Math.abs(watts) <= Math.abs(volts * amps) * (1 + SLACK.share) + SLACK.watts,
    ) &&
    Math.abs(Number(values.power) - sum) <= flow * SLACK.share + SLACK.watts
  );
}

function isThermostat(values: Values): boolean {
  const setpoints = Object.keys(values).filter((name) => name.endsWith('setpoint'));
  return (
    within(values.temperature, 2, 45) && setpoints.length > 0 && setpoints.every((name) => within(values[name], 5, 35))
  );
}

function within(value: Value | undefined, least: number, most: number): boolean {
  return typeof value === 'number' && value >= least && value <= most;
}
