import { energyPlusDriver } from '../../drivers/energyplus/driver.ts';
import { STEP_MS } from '../../drivers/energyplus/period.ts';
import type { Session } from '../../drivers/energyplus/session.ts';
import { FACILITY, type Setpoint, type Zone } from '../../drivers/energyplus/zones.ts';
import { parseSite, type Site } from '../config/site.ts';
import { formatDuration } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import type { Scenario } from './scenario.ts';

export const CONTROLLERS = ['baseline', 'rule', 'llm'] as const;

/** `file` is a GGUF model. */
export type Controller = { name: 'baseline' | 'rule' } | { name: 'llm'; file: string };

const AGENT = 'comfort';
/** Virtual time stands still while the model thinks, so this only ends one that has hung. */
const MODEL_TIMEOUT = '5m';

/** A zone with no people has no comfort to keep, and its schedule may be there for stock or servers. */
export function controlledZones({ zones, frame }: Session, controller: Controller): Zone[] {
  if (controller.name === 'baseline') return [];
  return zones.filter((zone, index) => zone.setpoints.length > 0 && frame?.zones[index]?.occupancy !== undefined);
}

/** The edges of the comfort band, as far as the limits allow. */
function fallbacks({ comfort_c: [low, high], limits }: Scenario): Record<Setpoint, number> {
  const within = (setpoint: Setpoint, value: number): number =>
    Math.min(limits[setpoint].max, Math.max(limits[setpoint].min, value));
  const cooling = within('cooling', Math.max(high, limits.heating.min + limits.min_gap));
  return { heating: within('heating', Math.min(low, cooling - limits.min_gap)), cooling };
}

/** The sections of a site file that put zones under the energy agent. */
function control(zones: Zone[], scenario: Scenario, controller: Controller): object {
  const fallback = fallbacks(scenario);
  const limits: Record<string, object> = {};
  const interlocks: Record<string, object> = {};
  const entries: Record<string, object> = {};
  for (const { device, setpoints } of zones) {
    const points = ['temperature', 'operative', 'occupancy', ...setpoints].map((name) => [name, `${device}.${name}`]);
    entries[device] = { ...Object.fromEntries(points), comfort_c: scenario.comfort_c };
    for (const setpoint of setpoints) {
      limits[`${device}.${setpoint}`] = {
        ...scenario.limits[setpoint],
        requires: [`${device}.temperature`],
        writers: [`agent:${AGENT}`],
        fallback: fallback[setpoint],
        // What moves a setpoint "at the device" here is the model's schedule, and not a person to keep out of the way of.
        manual_hold: '0s',
      };
    }
    if (setpoints.length === 2) {
      const [low, high] = [`${device}.heating`, `${device}.cooling`];
      interlocks[device] = { type: 'gap', low, high, min: scenario.limits.min_gap };
    }
  }
  const config = { controller: controller.name, step_c: 0.1 };
  return {
    limits,
    interlocks,
    zones: entries,
    models: controller.name === 'llm' ? { local: { file: controller.file, timeout: MODEL_TIMEOUT } } : {},
    agents: { [AGENT]: { type: 'energy', every: formatDuration(STEP_MS), config } },
  };
}

/** An ordinary site, checked like any other, whose only driver is the session's. */
export function simulatedSite(session: Session, scenario: Scenario, controller: Controller, dataDir: string): Site {
  const zones = controlledZones(session, controller);
  if (controller.name !== 'baseline' && zones.length === 0) {
    throw new InvalidInput(
      'the model has no zone with both People and a heating or cooling ZoneControl:Thermostat, so there is nothing ' +
        'to control. It can still run with --controller baseline.',
    );
  }
  const document = {
    site: { id: 'simulation', timezone: 'UTC' },
    mode: 'live',
    data_dir: dataDir,
    devices: {
      [FACILITY]: { driver: 'energyplus' },
      ...Object.fromEntries(session.zones.map(({ device, name }) => [device, { driver: 'energyplus', zone: name }])),
    },
    ...(zones.length > 0 && control(zones, scenario, controller)),
  };
  return parseSite(document, { dir: process.cwd(), drivers: { energyplus: energyPlusDriver(session) } });
}
