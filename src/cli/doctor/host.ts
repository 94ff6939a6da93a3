import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { findEnergyPlus } from '../../../drivers/energyplus/installation.ts';
import { listenOnPort } from '../../api/server.ts';
import type { Site } from '../../config/site.ts';
import { isoTime } from '../../core/clock.ts';
import type { Diagnosis } from '../../core/driver.ts';
import { messageOf } from '../../core/errors.ts';
import { checkModelFile } from '../../inference/model-file.ts';
import type { Alias } from '../../inference/pooled.ts';
import { checkModelServer } from './model-server.ts';

const MB = 1e6;
const LOW_DISK_MB = 500;
const FULL_DISK_MB = 20;

function ok(subject: string, message: string): Diagnosis {
  return { subject, status: 'ok', message };
}

/** An old C library or a missing build shows only once a native module is used. */
export async function checkNode(): Promise<Diagnosis> {
  const runtime = `${process.version} on ${process.arch}`;
  try {
    const { default: Sqlite } = await import('better-sqlite3');
    new Sqlite(':memory:').close();
    return ok('Node', runtime);
  } catch (error) {
    const message = `${runtime} cannot load SQLite: ${messageOf(error).split('\n')[0]}`;
    return {
      subject: 'Node',
      status: 'fail',
      message,
      fix: 'use a 64-bit system with glibc 2.34 or newer, such as Debian 12',
    };
  }
}

/** While a daemon runs, it is the one that must be able to write, and /health says whether it can. */
export function checkDisk(dataDir: string, isDaemonRunning: boolean): Diagnosis {
  const subject = 'disk';
  let folder = dataDir;
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error('it is not a folder');
    if (!isDaemonRunning) accessSync(folder, constants.W_OK);
  } catch (error) {
    const message = `this user cannot keep data in ${folder}: ${messageOf(error)}`;
    return {
      subject,
      status: 'fail',
      message,
      fix: "run this as the daemon's user, give that user the folder, or change data_dir",
    };
  }
  const { bavail, bsize } = statfsSync(folder);
  const freeMb = Math.floor((bavail * bsize) / MB);
  const message = `${freeMb} MB free for ${dataDir}`;
  if (freeMb >= LOW_DISK_MB) return ok(subject, message);
  return {
    subject,
    status: freeMb < FULL_DISK_MB ? 'fail' : 'warn',
    message,
    fix: 'free some space, or move data_dir to a larger disk',
  };
}

/** A gateway with no battery boots into the past, and its history and schedules are then wrong. */
export function checkClock(dataDir: string | undefined): Diagnosis {
  const subject = 'clock';
  const now = isoTime(Date.now());
  const fix = 'run "timedatectl set-ntp true", or give the gateway another source of time';
  const written = dataDir && statSync(join(dataDir, 'gridwarden.db'), { throwIfNoEntry: false })?.mtimeMs;
  if (written && written > Date.now() + 60_000) {
    return {
      subject,
      status: 'fail',
      message: `it is ${now}, before the database's last write at ${isoTime(written)}`,
      fix,
    };
  }
  const args = ['show', '--value', '--property=NTPSynchronized'];
  const answer = spawnSync('timedatectl', args, { encoding: 'utf8', timeout: 3000 }).stdout?.trim();
  if (answer === 'yes') return ok(subject, `${now}, synchronised`);
  const doubt = answer === 'no' ? 'not synchronised' : 'and timedatectl cannot say whether that is synchronised';
  return { subject, status: 'warn', message: `${now}, ${doubt}`, fix };
}

export async function checkHttp({ listen }: NonNullable<Site['http']>): Promise<Diagnosis> {
  try {
    const server = await listenOnPort(listen);
    server.close();
    return ok('http', `${server.address} is free`);
  } catch (error) {
    return { subject: 'http', status: 'fail', message: messageOf(error), fix: 'choose another port in http.listen' };
  }
}

export async function checkModel(name: string, alias: Alias): Promise<Diagnosis> {
  const subject = `model ${name}`;
  if (alias.url !== undefined) return checkModelServer(subject, alias);
  const { file } = alias;
  try {
    const { sizeMb } = await checkModelFile(file, totalmem());
    return ok(subject, `${file}, ${sizeMb} MB`);
  } catch (error) {
    const message = `${messageOf(error)}, so agents use their best-scored candidate`;
    return { subject, status: 'warn', message, fix: `name a GGUF file that fits in models.${name}.file` };
  }
}

export function checkEnergyPlus(): Diagnosis {
  const subject = 'EnergyPlus';
  try {
    return ok(
      subject,
      findEnergyPlus()?.home ?? 'not installed; only "simulate" needs it, and "gridwarden simulate setup" installs it',
    );
  } catch (error) {
    return { subject, status: 'warn', message: messageOf(error), fix: 'correct or unset ENERGYPLUS_HOME' };
  }
}
