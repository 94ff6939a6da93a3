import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { mqttDriver } from '../../../drivers/mqtt/driver.ts';
import { shippedProfiles } from '../../../src/config/profiles.ts';
import { loadSite } from '../../../src/config/site.ts';
import { tempFolder } from '../../support/folder.ts';
import { eventually, openBench } from '../bench.ts';

export const mqttProfiles = () => shippedProfiles().filter(({ driver }) => driver === 'mqtt');

/** Made-up values in the shapes that the profile's sources show. */
export const fixtureOf = (profile) =>
  parse(readFileSync(join(import.meta.dirname, 'fixtures', `${profile}.yaml`), 'utf8'));

/** Loads a real site file, in which a device is an MQTT one on the broker `main` unless it says otherwise. */
export function siteWith(context, { url = 'mqtt://127.0.0.1:1', main = { url }, brokers, devices = {} }) {
  const file = join(tempFolder(context), 'site.yaml');
  const entries = Object.entries(devices).map(([id, entry]) => [id, { driver: 'mqtt', broker: 'main', ...entry }]);
  const document = { site: { id: 'plant' }, brokers: { main, ...brokers }, devices: Object.fromEntries(entries) };
  writeFileSync(file, stringify(document));
  return loadSite(file).site;
}

const settingsOf = (site) => new Map([...site.devices].map(([id, { settings }]) => [id, settings]));

export function openSite(context, site) {
  const alreadyParsed = { ...mqttDriver, schema: { parse: (settings) => settings } };
  return openBench(context, alreadyParsed, Object.fromEntries(settingsOf(site)), site.brokers);
}

export const isUp = (device) => eventually(() => expect(device.state).toBe('up'));

export function probeContext(site, signal = new AbortController().signal) {
  return { devices: settingsOf(site), brokers: site.brokers, profiles: mqttProfiles(), signal };
}

export const examine = (site) => mqttDriver.connections().examine(probeContext(site));

export const probe = (site, request, signal) => mqttDriver.connections().probe(request, probeContext(site, signal));
