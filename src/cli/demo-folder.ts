import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import type { SimulatedBuilding } from '../../drivers/building/building.ts';
import { packageRoot } from '../host/folders.ts';

export type DemoFolder = { folder: string; siteFile: string; command: string };

export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A folder with the demo's site file, and a `gridwarden` command for it that works from anywhere, on any PATH. */
export function makeDemoFolder({ modbusPort, mqttPort }: SimulatedBuilding, model: string | undefined): DemoFolder {
  const folder = mkdtempSync(join(tmpdir(), 'gridwarden-demo-'));
  const [siteFile, command] = [join(folder, 'site.yaml'), join(folder, 'gridwarden')];
  const template = readFileSync(join(packageRoot(), 'config/demo.yaml'), 'utf8');
  const site = parseDocument(template.replaceAll(':5020', `:${modbusPort}`).replaceAll(':1883"', `:${mqttPort}"`));
  if (model) site.setIn(['models', 'small', 'file'], model);
  else site.setIn(['agents', 'comfort', 'config', 'controller'], 'rule');
  if (!model) site.delete('models');
  writeFileSync(siteFile, site.toString({ lineWidth: 0 }));

  const self = [process.execPath, realpathSync(process.argv[1] ?? '')].map(shellWord).join(' ');
  writeFileSync(command, `#!/bin/sh\nGRIDWARDEN_CONFIG=${shellWord(siteFile)} exec ${self} "$@"\n`, { mode: 0o755 });
  return { folder, siteFile, command };
}
