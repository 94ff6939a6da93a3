import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InvalidInput } from '../core/errors.ts';
import { plainKey } from './validate.ts';
import { openYaml, skimYaml } from './yaml-file.ts';

export const DEFAULT_SITE_FILE = '/etc/gridwarden/site.yaml';
export const DEFAULT_DATA_DIR = './data';

export function siteFilePath(flag: string | undefined): string {
  return flag ?? (process.env.GRIDWARDEN_CONFIG || DEFAULT_SITE_FILE);
}

export function existingSiteFile(flag: string | undefined): string {
  const file = siteFilePath(flag);
  if (existsSync(file)) return file;
  throw new InvalidInput(`${file}: no such file; name a site file with --config, or write one with "gridwarden init"`);
}

export function socketPath(dataDir: string): string {
  return join(dataDir, 'control.sock');
}

/** All that a command needs to find the daemon. The rest of the file may be in the middle of an edit. */
export function locateSite(flag: string | undefined): { dataDir: string; timezone: string | undefined } {
  const file = existingSiteFile(flag);
  const dataDirIn = (content: unknown): string =>
    resolve(dirname(file), String(lookUp(content, 'data_dir') ?? DEFAULT_DATA_DIR));
  const hasDaemon = (partial: unknown): boolean => existsSync(socketPath(dataDirIn(partial)));
  const heading = skimYaml(file, /^(site|data.dir)$/i);
  const content = heading && hasDaemon(heading) ? heading : openYaml(file, hasDaemon).content;
  const timezone = lookUp(lookUp(content, 'site'), 'timezone');
  return {
    dataDir: dataDirIn(content),
    timezone: typeof timezone === 'string' && isTimezone(timezone) ? timezone : undefined,
  };
}

/** Whether it is a zone's own name, and no alias. This is known without the first use of a locale, which is slow. */
export function isListedTimezone(timeZone: string): boolean {
  return timeZone === 'UTC' || Intl.supportedValuesOf('timeZone').includes(timeZone);
}

export function isTimezone(timeZone: string): boolean {
  if (isListedTimezone(timeZone)) return true;
  try {
    return Boolean(new Intl.DateTimeFormat('en-GB', { timeZone }));
  } catch {
    return false;
  }
}

function lookUp(table: unknown, key: string): unknown {
  return Object.entries(table ?? {}).find(([name]) => plainKey(name) === key)?.[1];
}
