import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { codecFor } from '../../drivers/modbus/points/codec.ts';
import { loadSite } from '../../src/config/site.ts';
import { InvalidInput } from '../../src/core/errors.ts';
import { importProfile } from '../../src/importing/profile.ts';
import { profileText } from '../../src/importing/profile-text.ts';
import { tempFolder } from '../support/folder.ts';

export function saved(context, content, name = 'map.csv') {
  const file = join(tempFolder(context), name);
  writeFileSync(file, Array.isArray(content) ? content.join('\n') : content);
  return file;
}

/** Imports a file, and has the site loader read what is printed. `decode` takes the words from a point's address on. */
export async function importedFile(context, file, options) {
  const result = await importProfile(file, options);
  const text = profileText(result);
  const device = { driver: 'modbus', tcp: '127.0.0.1:502', profile: saved(context, text, 'profile.yaml') };
  const site = { site: { id: 'plant' }, data_dir: '.', devices: { device } };
  const loaded = loadSite(saved(context, JSON.stringify(site), 'site.yaml')).site.devices.get('device').settings.points;
  const { points } = result.profile;
  expect(Object.keys(loaded)).toEqual(Object.keys(points));
  const decode = (name, words) => codecFor(loaded[name]).decode(Buffer.from(words.replaceAll(' ', ''), 'hex'), 0);
  return { ...result, points, loaded, text, decode };
}

export function imported(context, lines, options) {
  return importedFile(context, saved(context, lines), options);
}

/** The message with which an import is refused, with no folder in it. */
export async function refusal(context, lines, options) {
  const error = await importProfile(saved(context, lines), options).catch((cause) => cause);
  expect(error).toBeInstanceOf(InvalidInput);
  return error.message.replace(/\S*\/(?=\w+\.csv)/g, '');
}
