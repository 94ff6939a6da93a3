import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DEFAULT_SITE_FILE, siteFilePath } from '../config/location.ts';
import { Failure, messageOf } from '../core/errors.ts';
import { packageRoot } from '../host/folders.ts';
import { schemaComment } from '../host/schema-comment.ts';
import { print, printJson, type SiteOptions } from './output.ts';

/** The one folder that the systemd unit may write. */
const SERVICE_DATA_DIR = '/var/lib/gridwarden';

export function init({ config, json }: SiteOptions): void {
  const file = siteFilePath(config);
  const isService = resolve(file) === DEFAULT_SITE_FILE;
  const text = readFileSync(join(packageRoot(), 'config/site.yaml'), 'utf8')
    .replace('timezone: UTC', `timezone: ${new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC'}`)
    .replace('data_dir: ./data', (line) => (isService ? `data_dir: ${SERVICE_DATA_DIR}` : line));
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, schemaComment('site') + text, { flag: 'wx' });
  } catch (error) {
    const isThere = (error as NodeJS.ErrnoException).code === 'EEXIST';
    const cause = isThere ? 'it exists already, and is left as it is' : messageOf(error);
    throw new Failure(`cannot write ${file}: ${cause}; name another file with --config`);
  }
  const flag = config === undefined ? '' : ` --config ${file}`;
  if (json) printJson({ file: resolve(file), mode: 'shadow' });
  else
    print(
      `Wrote ${file}, in shadow mode. Put your devices in it, then:`,
      `  gridwarden check${flag}`,
      `  gridwarden run${flag}`,
    );
}
