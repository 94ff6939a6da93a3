import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { eventually } from '../support/cli.ts';
import { needModel } from '../support/model.ts';
import { needProgram, ROOT } from '../support/needs.ts';
import { bootSystemd } from '../support/systemd.ts';

// Nothing listens in the test's own network namespace, so the devices are dead.
const site = `site: { id: plant }
data_dir: /var/lib/gridwarden
devices:
  meter: { driver: modbus, tcp: "127.0.0.1:502", points: { power: { table: input, address: 0, type: int16 } } }
  lobby:
    driver: modbus
    tcp: "127.0.0.1:502"
    unit_id: 2
    points:
      air: { table: input, address: 0, type: int16 }
      heat: { table: holding, address: 0, type: int16, writable: true }
limits: { lobby.heat: { min: 16, max: 26, fallback: 20, writers: ["agent:comfort"] } }
zones: { lobby: { temperature: lobby.air, heating: lobby.heat } }
models: { small: { file: /opt/model.gguf } }
agents: { comfort: { type: energy, config: { controller: llm } } }
`;

test('the unit starts as its own user, outlives a dead meter, and is restarted by the watchdog when frozen', async (context) => {
  const { run, show, journal } = await bootSystemd(context, {
    site,
    model: needModel(context),
    dropIn: '[Service]\nWatchdogSec=10\n',
  });
  run('systemctl', 'start', 'gridwarden');
  const pid = show('MainPID');
  expect(run('stat', '-c', '%U', `/proc/${pid}`)).toBe('gridwarden');
  expect(run('/opt/gridwarden/node_modules/.bin/node', '/opt/gridwarden/dist/src/main.js', 'status')).toContain(
    'SHADOW',
  );

  // The model loads inside the sandbox, gives way to the daemon, and does not take it along when it dies.
  const modelPid = await eventually(() => /loaded in .* \(pid (\d+)\)/.exec(run('journalctl', '-o', 'cat'))[1]);
  expect([run('cat', `/proc/${modelPid}/oom_score_adj`), run('cut', '-d ', '-f19', `/proc/${modelPid}/stat`)]).toEqual([
    '1000',
    '10',
  ]);
  run('sh', '-c', `kill -KILL ${modelPid}`);
  run('systemctl', 'reload', 'gridwarden');
  await sleep(12_000);
  expect([show('MainPID'), show('NRestarts')]).toEqual([pid, '0']);
  expect(show('StatusText')).toMatch(/^shadow mode, 0 of 2 devices up.*degraded/);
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

test('the unit is sandboxed to an exposure of 2.5 or less', (context) => {
  const args = ['security', '--offline=true', `${ROOT}/systemd/gridwarden.service`];
  const report = execFileSync(needProgram(context, 'systemd-analyze'), args, { encoding: 'utf8' });
  expect(Number(/exposure level for .*: ([\d.]+)/.exec(report)[1])).toBeLessThanOrEqual(2.5);
});
