import { expect, test } from 'vitest';
import { NOW, setpointsUntil, ZONES } from '../../scripts/notes/office.ts';
import { HOUR } from '../../src/core/duration.ts';
import { createLog } from '../../src/host/log.ts';

test("pre-cooling one zone for a note moves no other zone's setpoints", async () => {
  const log = createLog({ level: 'error', format: 'text', timezone: 'UTC' });
  const windows = [{ from: NOW + 2 * HOUR, to: NOW + 3 * HOUR }];
  const meaning = { effect: { kind: 'temperature', target_c: 20 }, in_use: true, zones: ['lab'], windows };
  const noted = await setpointsUntil(NOW + 4 * HOUR, meaning, log);
  const usual = await setpointsUntil(NOW + 4 * HOUR, undefined, log);
  const lab = ZONES.indexOf('lab');
  expect(noted[4][lab].cooling).toBeLessThanOrEqual(20.5);
  expect(noted.map((row) => row.toSpliced(lab, 1))).toEqual(usual.map((row) => row.toSpliced(lab, 1)));
}, 60_000);
