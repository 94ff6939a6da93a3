import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/core/duration.ts';
import { siteOnDisk } from '../support/cli.ts';
import { startSite } from '../support/site.ts';

test('the report is read from the database while the daemon is down', async (context) => {
  const limits = { 'lobby.setpoint': { min: 16, max: 23, fallback: 20, writers: ['agent:comfort'] } };
  const common = {
    mode: 'shadow',
    zones: { lobby: { temperature: 'lobby.temperature', heating: 'lobby.setpoint', comfort_c: [21, 25] } },
    agents: { comfort: { type: 'energy' } },
  };
  const past = await startSite(context, limits, { ...common, start: Math.floor(Date.now() / HOUR) * HOUR - DAY });
  for (let quarter = 0; quarter < 3; quarter++) await past.advance('15m');
  await past.daemon.stop();

  const point = (address) => ({ table: 'holding', address, type: 'int16', unit: 'degC' });
  const points = { temperature: point(0), setpoint: { ...point(1), writable: true } };
  const devices = { lobby: { driver: 'modbus', tcp: '127.0.0.1:5020', unit_id: 1, points } };
  const { stdout, stderr } = await siteOnDisk(context, { ...common, limits, devices, data_dir: past.dataDir }).cli(
    'report',
  );
  expect(stderr).toBe('');
  expect(stdout).toContain('Agent comfort: 4 decisions');
  expect(stdout).toContain('0 % of 1 h in 21-25 °C; 2 K·h too cold');
  expect(stdout).toContain("Over 5 % of a point's data is missing: lobby.");
  expect(stdout).toContain("the comfort is that of the building's own controls");
});
