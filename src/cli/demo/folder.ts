import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { shellWord } from '../../core/text.ts';
import { packageRoot } from '../../host/folders.ts';

export type DemoFolder = { folder: string; siteFile: string; command: string; token: string };

/** A folder with a site file whose dashboard is on, some `files` of config/, and a `gridwarden` that works on any PATH. */
export function makeDemoFolder(siteText: string, files: string[] = []): DemoFolder {
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-demo-'));
  const [siteFile, command] = [join(folder, 'site.yaml'), join(folder, 'gridwarden')];
  const token = randomBytes(16).toString('hex');
  writeFileSync(join(folder, 'dashboard.token'), token);
  const site = parseDocument(siteText);
  site.set('http', site.createNode({ listen: '127.0.0.1:0', dashboard: true, token_file: 'dashboard.token' }));
  writeFileSync(siteFile, site.toString({ lineWidth: 0 }));
  for (const file of files) cpSync(join(packageRoot(), 'config', file), join(folder, file));

  const self = [process.execPath, realpathSync(process.argv[1] ?? '')].map(shellWord).join(' ');
  writeFileSync(command, `#!/bin/sh\nGRIDWARDEN_CONFIG=${shellWord(siteFile)} exec ${self} "$@"\n`, { mode: 0o755 });
  return { folder, siteFile, command, token };
}
