import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from './cli.ts';
import { tempFolder } from './folder.ts';
import { needProgram, ROOT } from './needs.ts';

const BARE = '[Unit]\nDefaultDependencies=no\n';
const UNITS = {
  'default.target': `${BARE}Wants=systemd-journald.service\n`,
  'sysinit.target': BARE,
  'systemd-journald.socket': `${BARE}[Socket]\nListenStream=/run/systemd/journal/stdout\nListenDatagram=/run/systemd/journal/socket\nPassCredentials=yes\n`,
  'systemd-journald.service': `${BARE}Requires=systemd-journald.socket\nAfter=systemd-journald.socket\n[Service]\nType=notify\nStandardOutput=null\nExecStart=/lib/systemd/systemd-journald\n`,
};

/** Real systemd and journald in namespaces of their own, with the shipped unit, a drop-in for it, and a site file. */
export function bootSystemd(context, { site, dropIn, model }) {
  const folder = tempFolder(context);
  mkdirSync(join(folder, 'units/gridwarden.service.d'), { recursive: true });
  copyFileSync(join(ROOT, 'systemd/gridwarden.service'), join(folder, 'units/gridwarden.service'));
  writeFileSync(join(folder, 'units/gridwarden.service.d/test.conf'), dropIn);
  writeFileSync(join(folder, 'site.yaml'), site);
  return bootWith(context, join(import.meta.dirname, 'systemd.sh'), folder, [ROOT, model]);
}

/** Runs a script that becomes systemd. Its first argument is `folder`, whose units/ get what a bare boot needs. */
export async function bootWith(context, script, folder, args, { ownNetwork = true } = {}) {
  for (const program of ['systemd', 'unshare', 'nsenter', 'ip']) needProgram(context, program);
  const cgroups = spawnSync('findmnt', ['-nt', 'cgroup2', '-o', 'TARGET'], { encoding: 'utf8' }).stdout?.split('\n')[0];
  const cgroup = join(cgroups ?? '', `gridwarden-test-${process.pid}`);
  const mayBoot = cgroups && spawnSync('unshare', ['-mpfn', 'mkdir', cgroup]).status === 0;
  if (!mayBoot) context.skip('booting systemd needs root, namespaces and a writable cgroup2');

  mkdirSync(join(folder, 'units'), { recursive: true });
  for (const [name, text] of Object.entries(UNITS)) writeFileSync(join(folder, 'units', name), text);
  const unshare = `unshare -mpfCui${ownNetwork ? 'n' : ''} --kill-child --mount-proc`;
  const boot = `echo $$ >"$0/cgroup.procs"; exec ${unshare} bash "$@"`;
  const child = spawn('sh', ['-c', boot, cgroup, script, folder, ...args], { stdio: ['ignore', 2, 2] });
  const exited = once(child, 'exit');
  context.onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
    await eventually(() =>
      execFileSync('find', [cgroup, '-depth', '-type', 'd', '-exec', 'rmdir', '{}', '+'], { stdio: 'pipe' }),
    );
  });

  function run(...command) {
    const init = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').trim();
    // Until systemd has replaced the script, the host's own /run may still be in view.
    if (readFileSync(`/proc/${init}/comm`, 'utf8') !== 'systemd\n') throw new Error('systemd has not started');
    return execFileSync('nsenter', ['-t', init, '-m', '-p', '-n', '-u', '-i', '-C', ...command], {
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }
  await eventually(() => run('systemctl', 'is-active', 'systemd-journald.service'));
  return {
    run,
    show: (property) => run('systemctl', 'show', '--value', '-p', property, 'gridwarden'),
    journal: () =>
      run('journalctl', '-o', 'json')
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}
