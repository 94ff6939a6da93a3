import type { Status } from '../../api/views.ts';
import { existingSiteFile } from '../../config/location.ts';
import { loadSite, type Site } from '../../config/site.ts';
import type { Diagnosis } from '../../core/driver.ts';
import { Failure } from '../../core/errors.ts';
import { Fieldbus } from '../../lifecycle/fieldbus.ts';
import { connect, NotRunning } from '../connection.ts';
import { print, printJson, type SiteOptions, table } from '../output.ts';
import { checkClock, checkDisk, checkEnergyPlus, checkHttp, checkModel, checkNode } from './host.ts';

export async function doctor(options: SiteOptions): Promise<void> {
  const found: Diagnosis[] = [await checkNode()];
  const site = checkSiteFile(options, found);
  if (site) found.push(...(await checkSite(site, options)));
  found.push(checkClock(site?.dataDir), checkEnergyPlus());

  process.exitCode = found.some(({ status }) => status === 'fail') ? 1 : 0;
  if (options.json) return printJson(found);
  const rows = found.flatMap(({ status, subject, message, fix }) => [
    [status === 'ok' ? status : status.toUpperCase(), subject, message],
    ...(fix ? [['', '', `→ ${fix}`]] : []),
  ]);
  print(...table(rows));
}

function checkSiteFile({ config }: SiteOptions, found: Diagnosis[]): Site | undefined {
  const subject = 'site file';
  try {
    const file = existingSiteFile(config);
    const { site, warnings } = loadSite(file);
    found.push({ subject, status: 'ok', message: `${file}, in ${site.policy.mode} mode` });
    found.push(...warnings.map((message): Diagnosis => ({ subject, status: 'warn', message })));
    return site;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    found.push(...error.message.split('\n').map((message): Diagnosis => ({ subject, status: 'fail', message })));
    return undefined;
  }
}

/** A running daemon owns the ports, and its user is the one whose permissions count, so it examines the devices. */
async function checkSite(site: Site, options: SiteOptions): Promise<Diagnosis[]> {
  const subject = 'daemon';
  const daemon = connect(options);
  const found: Diagnosis[] = [];
  let isRunning = true;
  try {
    const { pid, health } = await daemon.get<Status>('/status');
    if (health.status === 'ok') found.push({ subject, status: 'ok', message: `running as process ${pid}` });
    else {
      const status = health.status === 'failing' ? 'fail' : 'warn';
      found.push({
        subject,
        status,
        message: `process ${pid} is ${health.status}`,
        fix: '"gridwarden status" lists its problems',
      });
    }
    found.push(...(await daemon.post<Diagnosis[]>('/diagnoses', {})));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    isRunning = !(error instanceof NotRunning);
    found.push(
      isRunning
        ? { subject, status: 'fail', message: error.message }
        : { subject, status: 'ok', message: 'not running, so the rest is checked as this user' },
    );
  }
  if (!isRunning) {
    found.push(...(await new Fieldbus(() => site).examine(new AbortController().signal)));
    if (site.http) found.push(await checkHttp(site.http));
  }
  found.push(checkDisk(site.dataDir, isRunning));
  const models = await Promise.all(Object.entries(site.models).map(([name, alias]) => checkModel(name, alias)));
  return [
    ...found,
    ...(models.length > 0
      ? models
      : [{ subject: 'model', status: 'ok', message: 'the site file names none' } as const]),
  ];
}
