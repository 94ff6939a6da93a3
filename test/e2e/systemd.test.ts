import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { eventually } from '../support/cli.ts';
import { bootSystemd } from '../support/systemd.ts';

// Nothing listens in the test's own network namespace, so the meter is dead.
const site = `site: { id: plant }
data_dir: /var/lib/gridwarden
devices:
  meter: { driver: modbus, tcp: "127.0.0.1:502", points: { power: { table: input, address: 0, type: int16 } } }
`;

test('the unit starts as its own user, outlives a dead meter, and is restarted by the watchdog when frozen', async (context) => {
  const { run, show, journal } = await bootSystemd(context, { site, dropIn: '[Service]\nWatchdogSec=6\n' });
  run('systemctl', 'start', 'gridwarden');
  const pid = show('MainPID');
  expect(run('stat', '-c', '%U', `/proc/${pid}`)).toBe('gridwarden');
  expect(run('/opt/gridwarden/node_modules/.bin/node', '/opt/gridwarden/dist/src/main.js', 'status')).toContain(
    'SHADOW',
  );

  await sleep(13_000);
  expect([show('MainPID'), show('NRestarts')]).toEqual([pid, '0']);
  expect(show('StatusText')).toMatch(/^shadow mode, 0 of 1 device up.*degraded/);
  expect(journal()).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ PRIORITY: '6', MESSAGE: expect.stringMatching(/^gridwarden \S+ runs plant/) }),
      expect.objectContaining({ PRIORITY: '4', MESSAGE: expect.stringMatching(/^meter: no connection/) }),
    ]),
  );

  run('sh', '-c', `kill -STOP ${pid}`);
  await eventually(() => expect([show('NRestarts'), show('SubState')]).toEqual(['1', 'running']));
  expect(journal().map(({ MESSAGE }) => MESSAGE)).toContainEqual(expect.stringContaining('Watchdog timeout'));
  run('systemctl', 'stop', 'gridwarden');
  expect([show('Result'), show('ExecMainStatus')]).toEqual(['success', '0']);
}, 180_000);
