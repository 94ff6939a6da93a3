import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startBuilding } from '../../drivers/building/building.ts';
import { loadSite } from '../config/site.ts';
import { DAY, HOUR, parseDuration } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import type { Decision } from '../core/events.ts';
import { type Daemon, startDaemon } from '../daemon.ts';
import { fastClock } from '../host/clock.ts';
import { modelFile } from '../host/folders.ts';
import { createLog, logLevel } from '../host/log.ts';
import { stopSignal } from '../host/signals.ts';
import { type DemoFolder, makeDemoFolder, shellWord } from './demo-folder.ts';
import { print, printJson } from './output.ts';
import { pointTable } from './points.ts';

const SPEED = 60;
const START_HOUR = 9;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

type DemoOptions = { for?: string; llm?: string; model: boolean; json?: boolean };
/** Tells one step of the tour, to a person or as a line of JSON. */
type Tell = (type: string, content: unknown, ...lines: string[]) => void;

export async function demo(options: DemoOptions): Promise<void> {
  const tell: Tell = (type, content, ...lines) =>
    options.json ? printJson({ type, simulated: true, content }) : print(...lines);
  const model = chooseModel(options);
  const level = logLevel('info');
  const timeLimit = Math.min(LONGEST_TIMER_MS, parseDuration(options.for ?? '') ?? Number.POSITIVE_INFINITY);
  const stopped = Promise.race([stopSignal(), sleep(timeLimit, undefined, { ref: false })]);
  // A reader that goes away must not cut the clean-up short.
  process.stdout.on('error', () => undefined);

  const clock = fastClock(Math.floor(Date.now() / DAY) * DAY + START_HOUR * HOUR, SPEED);
  const building = await startBuilding(clock);
  const folder = makeDemoFolder(building, model);
  try {
    const intro = `gridwarden demo: a SIMULATED building at ${SPEED} times real speed, behind real Modbus TCP and MQTT.`;
    tell('start', { config: folder.siteFile, command: folder.command, model: model ?? null }, intro, '');
    const log = createLog({ level, format: options.json ? 'json' : 'text', timezone: 'UTC', clock });
    const daemon = await startDaemon(loadSite(folder.siteFile).site, {
      log,
      clock,
      simulated: true,
      reread: () => loadSite(folder.siteFile),
    });
    try {
      await tour(daemon, folder, tell, stopped);
      await stopped;
    } finally {
      await daemon.stop();
    }
  } finally {
    building.close();
    rmSync(folder.folder, { recursive: true, force: true });
  }
}

function chooseModel({ model, llm }: DemoOptions): string | undefined {
  const file = modelFile(llm);
  if (model && existsSync(file)) return file;
  if (model && llm !== undefined) throw new InvalidInput(`--llm ${llm}: no such file`);
  // `npm start` knows why it could not install one.
  const why = process.env.GRIDWARDEN_NO_MODEL_BECAUSE ?? (model ? `there is no ${file}` : '--no-model');
  console.error(`Running without a model (${why}): the agent uses its best-scored candidate.`);
  return undefined;
}

async function tour(
  { operations, events, httpAddress }: Daemon,
  folder: DemoFolder,
  tell: Tell,
  stopped: Promise<unknown>,
): Promise<void> {
  const decided = once(events, 'decision') as Promise<[Decision]>;
  /** False where the demo is stopped first. */
  const reach = (moment: Promise<unknown>): Promise<boolean> =>
    Promise.race([moment.then(() => true), stopped.then(() => false)]);

  while (operations.status().devices.some(({ state }) => state === 'waiting')) if (!(await reach(sleep(50)))) return;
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

  if (!(await reach(decided))) return;
  const [decision] = await decided;
  // The writes that follow the decision are logged first, so that the commands stay at the bottom of the screen.
  await sleep(300);
  const scores = decision.candidates.map(({ name, score }) => `${name} ${score}`).join(', ');
  const how = decision.by === 'model' ? 'the model picked' : 'the best-scored is';
  const reasons = decision.reason.split('; ').map(indent);
  tell('decision', decision, '', `3. The agent's decision: of ${scores}, ${how} "${decision.choice}"`, ...reasons);

  const commands = [
    'status',
    'points',
    'set lobby.heating 22 --for 2h --reason "cold visitors"',
    'release lobby.heating',
    'history lobby.temperature',
    'audit',
  ].map((words) => `${shellWord(folder.command)} ${words}`);
  const closing = `The site file is ${folder.siteFile}, and health is at ${httpAddress}/health. Ctrl-C stops the demo.`;
  tell(
    'commands',
    commands,
    '',
    'Try these in a second terminal. A simulated hour takes a minute.',
    ...commands.map(indent),
    closing,
    '',
  );
}

function indent(line: string): string {
  return `   ${line}`;
}
