import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { loadSite, parseSite } from '../../src/config/site.ts';
import { tempFolder } from '../support/folder.ts';

const named = (count, entry) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, entry(index)]));

/** A driver that costs next to nothing, whose devices have `size` points. */
function sized(devices, size) {
  const points = vi.fn((own) => named(own.size, () => ({ type: 'number', writable: false, maxAgeMs: 1000 })));
  const drivers = { sized: { schema: z.object({ size: z.int() }), points } };
  const content = { site: { id: 'a' }, devices: named(devices, (index) => ({ driver: 'sized', size: size(index) })) };
  return { points, parse: () => parseSite(content, { dir: '.', drivers }) };
}

const messageOf = (parse) => {
  try {
    parse();
  } catch ({ problems }) {
    return problems.map(({ message }) => message).join('\n');
  }
};

test('a site may have 5,000 devices and 250,000 points', () => {
  const { devices, policy } = sized(5000, () => 50).parse();
  expect([devices.size, policy.points.size]).toEqual([5000, 250_000]);
});

test('one device more is refused before any is read', () => {
  const { parse, points } = sized(5001, () => 1);
  expect(messageOf(parse)).toContain('at most 5000 devices, and this has 5001');
  expect(points).not.toHaveBeenCalled();
});

test('one point more is refused at the device that brings it', () => {
  const { parse, points } = sized(5000, (index) => (index < 250 ? 1000 : 1));
  expect(messageOf(parse)).toContain('at most 250000 points, and n250 takes this one past that');
  expect(points).toHaveBeenCalledTimes(251);
});

test.for([
  [500, 1, '5010 polls a second, and the limit is 5000'],
  [25, 1000, '260000 values a second, and the limit is 250000'],
])('%i Modbus devices of %i points may be polled at 100ms, and one more is refused', ([most, size, cause], context) => {
  const folder = tempFolder(context);
  const points = named(size, (address) => ({ table: 'input', address, type: 'int16' }));
  writeFileSync(join(folder, 'meter.yaml'), JSON.stringify({ points }));
  const device = (index) => ({
    driver: 'modbus',
    tcp: `127.0.0.1:${1000 + index}`,
    every: '100ms',
    profile: './meter.yaml',
  });
  function load(count) {
    writeFileSync(join(folder, 'site.yaml'), `site: { id: a }\ndevices: ${JSON.stringify(named(count, device))}`);
    return loadSite(join(folder, 'site.yaml')).site;
  }
  expect(load(most).devices.size).toBe(most);
  expect(() => load(most + 1)).toThrow(`site.yaml:2: devices: Modbus comes to ${cause}`);
});
