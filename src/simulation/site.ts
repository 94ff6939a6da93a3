import { resolve } from 'node:path';
import { energyPlusDriver } from '../../drivers/energyplus/driver.ts';
import { STEP_MS } from '../../drivers/energyplus/period.ts';
import type { Session } from '../../drivers/energyplus/session.ts';
import { FACILITY, type Zone } from '../../drivers/energyplus/zones.ts';
import { parseSite, type Site } from '../config/site.ts';
import { formatPath, Problems } from '../config/validate.ts';
import { formatDuration } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import { type Controller, isAgent } from './controller.ts';
import { demandSection } from './demand.ts';
import { safetySections } from './limits.ts';
import type { Occupancy } from './occupancy.ts';
import type { Scenario } from './scenario.ts';
import { scheduleOf } from './schedules.ts';
import { sensorNoise } from './sensor-noise.ts';

export type Setting = {
  scenario: Scenario;
  controller: Controller;
  weather: string;
  occupancy: Occupancy;
  isLearning: boolean;
  dataDir: string;
};

const AGENT = 'comfort';
/** Virtual time stands still while the model thinks, so this only ends one that has hung. */
const MODEL_TIMEOUT = '5m';
const FINE_STEP_C = 0.1;

/** A zone with no people has no comfort to keep, and its schedule may be there for stock or servers. */
export function controllableZones({ zones, frame }: Session): Zone[] {
  return zones.filter((zone, index) => zone.setpoints.length > 0 && frame?.zones[index]?.occupancy !== undefined);
}

/** The sections of a site file that put zones under the energy agent. */
function agentSections(zones: Zone[], { scenario, controller, weather, occupancy, isLearning }: Setting): object {
  const { operative } = scenario.sensors;
  const hasOperative = operative === 'always' || (operative === 'learning' && isLearning);
  const entry = ({ device, setpoints }: Zone): object => {
    const points = ['temperature', 'occupancy', ...(hasOperative ? ['operative'] : []), ...setpoints];
    const ids = Object.fromEntries(points.map((name) => [name, `${device}.${name}`]));
    return { ...ids, comfort_c: scenario.comfort_c, occupied: device };
  };
  const config = {
    step_c: scenario.limits.resolution_c ?? FINE_STEP_C,
    ...scenario.agent,
    controller: controller.name,
  };
  return {
    schedules: Object.fromEntries(zones.map(({ device }) => [device, scheduleOf(occupancy, device)])),
    zones: Object.fromEntries(zones.map((zone) => [zone.device, entry(zone)])),
    tariff: scenario.tariff,
    demand: demandSection(scenario.demand),
    weather: { epw: resolve(weather) },
    models: controller.name === 'llm' ? { local: { file: controller.file, timeout: MODEL_TIMEOUT } } : {},
    agents: { [AGENT]: { type: 'energy', every: formatDuration(STEP_MS), config } },
  };
}

/** An ordinary site, checked like any other, whose only driver is the session's. */
export function simulatedSite(session: Session, setting: Setting): Site {
  const { scenario, controller, dataDir } = setting;
  const zones = controllableZones(session);
  if (zones.length === 0) {
    throw new InvalidInput(
      'the model has no zone with both People and a heating or cooling ZoneControl:Thermostat, so there is nothing ' +
        'to control. It can still run with --controller baseline.',
    );
  }
  const writer = isAgent(controller.name) ? `agent:${AGENT}` : 'operator';
  const document = {
    site: { id: 'simulation', timezone: 'UTC' },
    mode: 'live',
    data_dir: dataDir,
    devices: {
      [FACILITY]: { driver: 'energyplus' },
      ...Object.fromEntries(session.zones.map(({ device, name }) => [device, { driver: 'energyplus', zone: name }])),
    },
    ...safetySections(zones, scenario.limits, writer, controller.name === 'replay' && controller.wasJudged),
    ...(isAgent(controller.name) && agentSections(zones, setting)),
  };
  const { noise_k, seed } = scenario.sensors;
  try {
    const drivers = {
      energyplus: energyPlusDriver(session, {
        sense: sensorNoise(noise_k, seed),
        resolutionC: scenario.limits.resolution_c,
      }),
    };
    return parseSite(document, { dir: process.cwd(), drivers });
  } catch (error) {
    if (!(error instanceof Problems)) throw error;
    const lines = error.problems.slice(0, 5).map(({ path, message }) => `${formatPath(path)}: ${message}`);
    throw new InvalidInput(['the scenario and the model make no valid site:', ...lines].join('\n  '));
  }
}
