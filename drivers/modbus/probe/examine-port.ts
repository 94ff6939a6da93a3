import { accessSync, constants, type Stats, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import type { Diagnosis } from '../../../src/core/driver.ts';
import { groupName, lockHolder, otherUsers, realPort, stableName } from '../wire/serial-port.ts';

/** The kernel numbers these in the order in which it finds them. */
const NUMBERED_BY_CHANCE = /^\/dev\/tty(USB|ACM)\d+$/;

/** What can be told of a serial port without opening it. `isOurs` is set where this process is the one that polls it. */
export function examinePort(path: string, isOurs: boolean): Diagnosis[] {
  const subject = `port ${path}`;
  const fail = (message: string, fix: string): Diagnosis[] => [{ subject, status: 'fail', message, fix }];
  let stats: Stats;
  try {
    stats = statSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const message = code === 'ENOENT' ? 'there is no such port' : `it cannot be looked at (${code})`;
    return fail(message, 'plug the adapter in, and look for its name with "ls -l /dev/serial/by-id"');
  }
  if (!stats.isCharacterDevice()) return fail('it is not a serial port', 'name a device under /dev/serial/by-id');
  if (!mayOpen(path)) return fail(`the user ${userName()} may not open it`, accessFix(stats));

  const device = realPort(path);
  const locker = lockHolder(device);
  const isOurLock = isOurs && locker?.endsWith(` ${process.pid}`);
  const [rival] = locker === undefined || isOurLock ? otherUsers(device) : [locker];
  if (rival) return fail(`it is held by ${rival}`, 'stop that program: a Modbus line has room for one master');
  if (!NUMBERED_BY_CHANCE.test(path)) return [{ subject, status: 'ok', message: 'it is there, and may be opened' }];
  const fix = `set serial.path to ${stableName(device) ?? 'its name under /dev/serial/by-id or /dev/serial/by-path'}`;
  return [
    { subject, status: 'warn', message: 'this name can pass to another adapter after a replug or a reboot', fix },
  ];
}

function mayOpen(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function accessFix({ mode, gid }: Stats): string {
  const servesGroup = gid !== 0 && (mode & 0o060) === 0o060;
  if (!servesGroup) return 'give the port to the group dialout with mode 0660 in a udev rule, and join that group';
  const group = groupName(gid);
  return `join the group ${group}: "sudo usermod -aG ${group} ${userName()}", then log in again or restart the service`;
}

/** A container's user may have no name. */
function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return String(process.getuid?.());
  }
}
