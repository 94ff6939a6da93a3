// The site files of the trial: the demo's for each building, and an orchestrator's.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument, stringify } from 'yaml';
import type { SimulatedBuilding } from '../../drivers/building/building.ts';
import { packageRoot } from '../../src/host/folders.ts';

/** `size` scales the building's meter. */
export type Member = { id: string; size: number; cost: number; building: SimulatedBuilding };

const MAX_KW = 100;

export function memberFile({ id, size, cost, building }: Member, url: string): string {
  const demo = readFileSync(join(packageRoot(), 'config/demo.yaml'), 'utf8');
  const site = parseDocument(
    demo.replaceAll(':5020', `:${building.modbusPort}`).replaceAll(':1883"', `:${building.mqttPort}"`),
  );
  for (const key of ['http', 'models']) site.delete(key);
  for (const zone of Object.keys(building.model.rooms)) site.deleteIn(['zones', zone, 'occupied']);
  for (const device of ['meter', 'lobby', 'office']) site.setIn(['devices', device, 'timeout'], '10s');
  site.setIn(['site', 'id'], id);
  site.setIn(['devices', 'meter', 'points', 'power', 'scale'], size);
  site.setIn(['demand', 'cost_per_kwh'], cost);
  site.setIn(['demand', 'recovery'], '1h');
  site.setIn(['agents', 'comfort'], { type: 'energy', every: '2m', config: { step_c: 0.1 } });
  site.setIn(['brokers', 'fleet'], { url, username: id });
  site.set('scada', { broker: 'fleet', json: { accept: ['fleet'] } });
  return site.toString();
}

export function hubFile(sites: string[], url: string): string {
  return stringify({
    site: { id: 'hub' },
    mode: 'live',
    data_dir: './data',
    brokers: { fleet: { url, username: 'hub' } },
    devices: Object.fromEntries(sites.map((id) => [id, { driver: 'gateway', broker: 'fleet', max_kw: MAX_KW }])),
    limits: { '*.cap': { min: 1, max: MAX_KW, fallback: MAX_KW, manual_hold: '0s', writers: ['agent:fleet'] } },
    agents: { fleet: { type: 'orchestrator', every: '5m', config: { sites } } },
  });
}
