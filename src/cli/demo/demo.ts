import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadSite } from '../../config/site.ts';
import { parseDuration } from '../../core/duration.ts';
import { InvalidInput } from '../../core/errors.ts';
import { shellWord } from '../../core/text.ts';
import { startDaemon } from '../../daemon.ts';
import { dashboardLink } from '../../dashboard/pages.ts';
import { createLog, logLevel } from '../../host/log.ts';
import { stopSignal } from '../../host/signals.ts';
import { print, printJson } from '../output.ts';
import { buildingScene } from './building.ts';
import { feederScene } from './feeder.ts';
import { type DemoFolder, makeDemoFolder } from './folder.ts';
import { type DemoOptions, indent, type Scene, type Stage } from './scene.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export async function demo(name: string | undefined, options: DemoOptions): Promise<void> {
  const tell: Stage['tell'] = (type, content, ...lines) =>
    options.json ? printJson({ type, simulated: true, content }) : print(...lines);
  const level = logLevel('info');
  const timeLimit = Math.min(LONGEST_TIMER_MS, parseDuration(options.for ?? '') ?? Number.POSITIVE_INFINITY);
  const stopped = Promise.race([stopSignal(), sleep(timeLimit, undefined, { ref: false })]);
  const reach: Stage['reach'] = (moment) => Promise.race([moment.then(() => true), stopped.then(() => false)]);
  // A reader that goes away must not cut the clean-up short.
  process.stdout.on('error', () => undefined);

  if (name === 'energyplus') return (await import('./energyplus.ts')).energyPlusDemo(options, tell, stopped);
  if (options.pace !== undefined) throw new InvalidInput('--pace is used only with "demo energyplus"');

  const scene = name === 'feeder' ? feederScene() : await buildingScene(options);
  const { clock, model = null } = scene;
  const folder = makeDemoFolder(scene.siteText, scene.files);
  try {
    tell('start', { config: folder.siteFile, command: folder.command, model }, `gridwarden demo: ${scene.intro}`, '');
    const log = createLog({ level, format: options.json ? 'json' : 'text', timezone: 'UTC', clock });
    const daemon = await startDaemon(loadSite(folder.siteFile).site, {
      log,
      clock,
      simulated: true,
      reread: () => loadSite(folder.siteFile),
    });
    try {
      const link = dashboardLink(daemon.httpAddress ?? '', folder.token);
      tell('dashboard', link, `Watch it at ${link}`);
      if (await scene.tour({ daemon, tell, reach })) invite(scene, folder, link, tell);
      await stopped;
    } finally {
      await daemon.stop();
    }
  } finally {
    scene.close?.();
    rmSync(folder.folder, { recursive: true, force: true });
  }
}

function invite(scene: Scene, folder: DemoFolder, link: string, tell: Stage['tell']): void {
  const commands = scene.commands.map((words) => `${shellWord(folder.command)} ${words}`);
  const closing = [`The dashboard is at ${link}`, `The site file is ${folder.siteFile}. Ctrl-C stops the demo.`];
  tell(
    'commands',
    commands,
    '',
    `Try these in a second terminal. ${scene.hint}`,
    ...commands.map(indent),
    ...closing,
    '',
  );
}
