import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { tempFolder } from '../support/folder.ts';
import { bootWith } from '../support/systemd.ts';

export const SITE = '/etc/gridwarden/site.yaml';
const DATABASE = '/var/lib/gridwarden/gridwarden.db';

/** systemd on a throw-away copy of the Debian at `base`. `sh` returns both outputs, and throws on a failure. */
export async function bootDebian(context, { base, modules = '', ownNetwork }) {
  const folder = tempFolder(context);
  const machine = await bootWith(context, join(import.meta.dirname, 'boot.sh'), folder, [base, modules], {
    ownNetwork,
  });
  function sh(script) {
    try {
      return machine.run(
        '/usr/bin/env',
        '-i',
        'PATH=/usr/local/bin:/usr/sbin:/usr/bin',
        'sh',
        '-ec',
        `exec 2>&1; ${script}`,
      );
    } catch (error) {
      throw new Error(`${script}: ${error.stdout}${error.stderr}`);
    }
  }
  /** Returns the file's path on the machine. */
  function bring(file, name) {
    copyFileSync(file, join(folder, name));
    return `/mnt/test/${name}`;
  }
  return { ...machine, folder, sh, bring };
}

/** Takes a package through its whole life. `newer` is a later version of it. */
export function expectPackageLife({ sh, show, bring }, deb, newer) {
  const [first, second] = [bring(deb, 'first.deb'), bring(newer, 'second.deb')];
  const state = () => [show('ActiveState'), show('UnitFileState')];

  expect(sh(`umask 077; dpkg -i ${first}`)).toContain('in shadow mode');
  expect(sh('getent passwd gridwarden')).toMatch(/^gridwarden:x:\d{3}:.*nologin$/);
  expect(sh(`stat -c '%U:%G %a' /var/lib/gridwarden ${SITE}`)).toBe('gridwarden:gridwarden 750\nroot:root 644');
  expect(sh(`head -1 ${SITE}`)).toContain(`file://${sh('ls /opt/gridwarden/docs/reference/site.schema.json')}`);
  expect(state()).toEqual(['inactive', 'disabled']);

  sh(`sed -i s/my-site/plant-7/ ${SITE}; systemctl enable --now gridwarden`);
  expect(sh('gridwarden status')).toMatch(/plant-7.*SHADOW/s);
  sh('gridwarden halt --reason "kept through it all"');
  const [site, pid] = [sh(`cat ${SITE}`), show('MainPID')];

  sh(`dpkg -i ${second}`);
  expect(state()).toEqual(['active', 'enabled']);
  expect(show('MainPID')).not.toBe(pid);
  expect(sh(`cat ${SITE}`)).toBe(site);
  expect(sh('gridwarden status')).toContain('HALTED');

  // A daemon that cannot start again is said aloud, and one that was stopped stays so.
  sh(`echo 'mdoe: live' >>${SITE}`);
  expect(sh(`dpkg -i ${second}`)).toContain('has NOT started again');
  sh(`sed -i /^mdoe/d ${SITE}; dpkg -i ${second}`);
  expect(show('MainPID')).toBe('0');

  sh('systemctl start gridwarden; dpkg --remove gridwarden');
  expect([show('MainPID'), show('LoadState')]).toEqual(['0', 'not-found']);
  expect(sh('find /opt /usr/bin /etc/systemd /run -maxdepth 3 -name "gridwarden*" 2>/dev/null || true')).toBe('');
  expect(sh(`cat ${SITE}`)).toBe(site);

  sh(`dpkg -i ${second}`);
  expect(state()).toEqual(['inactive', 'disabled']);
  expect(sh('gridwarden audit')).toContain('kept through it all');

  expect(sh('dpkg --purge gridwarden')).toContain('Kept /var/lib/gridwarden');
  sh(`test ! -e /etc/gridwarden; test -s ${DATABASE}`);
}
