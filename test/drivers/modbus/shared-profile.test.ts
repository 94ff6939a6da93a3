import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drivers } from '../../../drivers/index.ts';
import { parseSite } from '../../../src/config/site.ts';
import { tempFolder } from '../../support/folder.ts';

const energy = { Table: 'input', address: 0, type: 'uint32', counter: true, ct: true };

function siteOf(context, entries) {
  const dir = tempFolder(context);
  writeFileSync(join(dir, 'meter.yaml'), JSON.stringify({ points: { energy } }));
  const devices = Object.entries(entries).map(([id, own]) => [
    id,
    { driver: 'modbus', tcp: `${id}.test:502`, profile: './meter.yaml', ...own },
  ]);
  return parseSite({ site: { id: 'site' }, devices: Object.fromEntries(devices) }, { dir, drivers });
}

test('a device has the same points whatever devices of its profile come before it', (context) => {
  const own = { ct_ratio: 40, every: '5s' };
  const before = { a: { points: { energy: { address: 9 } } }, b: {} };
  const [alone, last] = [siteOf(context, { c: own }), siteOf(context, { ...before, c: own })];
  expect(last.devices.get('c').settings).toEqual(alone.devices.get('c').settings);
  expect(last.policy.points.get('c.energy')).toEqual(alone.policy.points.get('c.energy'));
  expect(last.policy.points.get('b.energy').maxAgeMs).toBe(3000);
});

test("each device's own keys are still checked against the profile's points", (context) => {
  expect(() => siteOf(context, { a: {}, b: { max_registers: 1 } })).toThrow(/devices\.b.*takes 2 registers/);
});
