import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseDocument } from 'yaml';
import { startBuilding } from '../../../drivers/building/building.ts';
import type { Decision } from '../../core/decision.ts';
import { DAY, HOUR } from '../../core/duration.ts';
import { fastClock } from '../../host/clock.ts';
import { packageRoot } from '../../host/folders.ts';
import { pointTable } from '../points.ts';
import { chooseModel } from './model.ts';
import { type DemoOptions, indent, type Scene, type Stage } from './scene.ts';

const SPEED = 60;
const START_HOUR = 9;

export async function buildingScene(options: DemoOptions): Promise<Scene> {
  const model = chooseModel(options);
  const clock = fastClock(Math.floor(Date.now() / DAY) * DAY + START_HOUR * HOUR, SPEED);
  const building = await startBuilding(clock);
  const { modbusPort, mqttPort } = building;
  const template = readFileSync(join(packageRoot(), 'config/demo.yaml'), 'utf8');
  const site = parseDocument(template.replaceAll(':5020', `:${modbusPort}`).replaceAll(':1883"', `:${mqttPort}"`));
  if (model) site.setIn(['models', 'small', 'file'], model);
  else site.setIn(['agents', 'comfort', 'config', 'controller'], 'rule');
  if (!model) site.delete('models');
  return {
    intro: `a SIMULATED building at ${SPEED} times real speed, behind real Modbus TCP and MQTT.`,
    siteText: site.toString({ lineWidth: 0 }),
    model,
    clock,
    tour,
    commands: [
      'status',
      'points',
      'set lobby.heating 22 --for 2h --reason "cold visitors"',
      'release lobby.heating',
      'history lobby.temperature',
      'audit',
    ],
    hint: 'A simulated hour takes a minute.',
    close: () => building.close(),
  };
}

async function tour({ daemon: { operations, events }, tell, reach }: Stage): Promise<boolean> {
  const decided = once(events, 'decision') as Promise<[Decision]>;
  while (operations.status().devices.some(({ state }) => state === 'waiting'))
    if (!(await reach(sleep(50)))) return false;
  const readings = operations.points();
  tell(
    'readings',
    readings,
    '',
    '1. Readings (simulated)',
    ...pointTable(readings, operations.status().time).map(indent),
    '',
  );

  const unsafe = { writes: [{ point: 'lobby.heating', value: 35 }], reason: 'a slip of the finger', dry_run: false };
  const refusal = await operations.command(unsafe, { writer: 'operator' });
  const rules = refusal.findings.map(({ rule, message }) => indent(`REFUSED by rule "${rule}": ${message}`));
  tell('refusal', refusal, '', '2. An unsafe request: an operator asks for lobby.heating = 35', ...rules, '');

  if (!(await reach(decided))) return false;
  const [decision] = await decided;
  // The writes that follow the decision are logged first, so that the commands stay at the bottom of the screen.
  await sleep(300);
  const scores = decision.candidates.map(({ name, score }) => `${name} ${score}`).join(', ');
  const how = decision.by === 'model' ? 'the model picked' : 'the lowest, and so the best, is';
  const reasons = decision.reason.split('; ').map(indent);
  tell(
    'decision',
    decision,
    '',
    `3. The agent's decision: of the scores ${scores}, ${how} "${decision.choice}"`,
    ...reasons,
  );
  return true;
}
