// What Linux tells of a serial port without its being opened. Elsewhere these find nothing.
import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';

const BY_ID = '/dev/serial/by-id';

function orElse<T>(fallback: T, look: () => T): T {
  try {
    return look();
  } catch {
    return fallback;
  }
}

/** The device that a path leads to at present. */
export function realPort(path: string): string {
  return orElse(path, () => realpathSync(path));
}

/** The name of this device that outlasts a replug and a reboot. */
export function stableName(device: string): string | undefined {
  return orElse([], () => readdirSync(BY_ID))
    .map((name) => join(BY_ID, name))
    .find((path) => realPort(path) === device);
}

/** The program that has locked the device, as we do. Locks are listed whoever holds them. */
export function lockHolder(device: string): string | undefined {
  return orElse(undefined, () => {
    const { dev, ino } = statSync(device);
    const hex = (number: number): string => number.toString(16).padStart(2, '0');
    const file = `${hex((dev >> 8) & 0xfff)}:${hex((dev & 0xff) | ((dev >> 12) & 0xfff00))}:${ino}`;
    const pid = new RegExp(`^\\d+: FLOCK +\\w+ +\\w+ +(\\d+) ${file} `, 'm').exec(
      readFileSync('/proc/locks', 'utf8'),
    )?.[1];
    return pid && programName(pid);
  });
}

/** The other programs that have the device open, among those that this user may look into. */
export function otherUsers(device: string): string[] {
  const pids = orElse([], () => readdirSync('/proc')).filter((name) => /^\d+$/.test(name) && +name !== process.pid);
  return pids
    .filter((pid) => {
      const folder = `/proc/${pid}/fd`;
      const files = orElse([], () => readdirSync(folder)).map((fd) => orElse('', () => readlinkSync(join(folder, fd))));
      // Whoever makes a virtual port keeps it open, and is its far end.
      const isItsMaker = device.startsWith('/dev/pts/') && files.some((file) => file.endsWith('/ptmx'));
      return files.includes(device) && !isItsMaker;
    })
    .map(programName);
}

export function groupName(gid: number): string {
  const groups = orElse('', () => readFileSync('/etc/group', 'utf8'));
  return new RegExp(`^([^:\\n]+):[^:\\n]*:${gid}:`, 'm').exec(groups)?.[1] ?? String(gid);
}

function programName(pid: string): string {
  const name = orElse('another program', () => readFileSync(`/proc/${pid}/comm`, 'utf8').trim());
  return `${name}, process ${pid}`;
}
