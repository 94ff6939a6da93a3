import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { launch, siteOnDisk } from '../support/cli.ts';
import { startPymodbus } from '../support/pymodbus.ts';

const KILLS = Number(process.env.GRIDWARDEN_KILLS ?? 12);
const FALLBACK = 7;
const NAMES = ['a', 'b', 'c'];

function post(socketPath, path, body) {
  return new Promise((resolve, reject) => {
    request({ socketPath, path: `/api/v1${path}`, method: 'POST', agent: false }, (response) =>
      response.resume().on('close', resolve),
    )
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

function tally(keys) {
  return new Map([...Map.groupBy(keys, (key) => key)].map(([key, { length }]) => [key, length]));
}

test(
  `through ${KILLS} kills the database is whole, every write is audited, and every owed fallback is applied`,
  async (context) => {
    const server = await startPymodbus(context, { 1: { holding: { 0: NAMES.map(() => FALLBACK) } } });
    const points = Object.fromEntries(
      NAMES.map((name, address) => [name, { table: 'holding', address, type: 'uint16', writable: true }]),
    );
    const site = siteOnDisk(context, {
      mode: 'live',
      devices: { plant: { driver: 'modbus', tcp: server.tcp, every: '100ms', timeout: '10s', points } },
      limits: { 'plant.*': { min: 0, max: 65_535, fallback: FALLBACK } },
    });
    const socket = join(site.folder, 'data/control.sock');
    const atFallback = async () => expect(await server.get(1, 'holding', 0, 3)).toEqual(NAMES.map(() => FALLBACK));
    const soon = (assertion) => vi.waitFor(assertion, { timeout: 60_000, interval: 20 });
    let value = 100;
    let owing = 0;

    /** Each request has a value of its own, so that the device's log can be matched with the audit trail. */
    async function hammer(name) {
      for (let count = 0; ; count++) {
        await post(socket, '/commands', { writes: [{ point: `plant.${name}`, value: 100 + (value++ % 65_000) }] });
        if (count % 3 === 2) await post(socket, `/points/plant.${name}/release`, {});
      }
    }

    for (const [round, delayMs] of fc
      .sample(fc.noBias(fc.integer({ min: 0, max: 250 })), { seed: 5, numRuns: KILLS })
      .entries()) {
      const daemon = launch(context, ['run', '--config', site.file]);
      await soon(() => expect(daemon.stderr).toContain(' runs plant '));
      // One kill in four comes while the fallbacks of the last one are being applied.
      const isEarly = round % 4 === 3;
      if (!isEarly) await soon(atFallback);
      const before = (await server.writes()).length;
      const requests = isEarly ? [] : NAMES.map((name) => hammer(name).catch(() => undefined));
      if (!isEarly) await soon(async () => expect((await server.writes()).length).toBeGreaterThan(before));
      await sleep(isEarly ? delayMs / 3 : delayMs);
      await Promise.all([daemon.stop('SIGKILL'), ...requests]);

      const seen = tally((await server.writes()).map(({ address, values }) => `plant.${NAMES[address]} ${values[0]}`));
      const db = new Sqlite(join(site.folder, 'data/gridwarden.db'), { readonly: true });
      expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
      const writes = db.prepare('SELECT writes FROM audit').pluck().all().flatMap(JSON.parse);
      db.close();
      const audited = tally(
        writes
          .filter(({ outcome, detail }) => outcome !== 'not_sent' && !detail?.includes('already held'))
          .map(({ point, applied }) => `${point} ${applied}`),
      );
      expect([...seen].filter(([key, count]) => count > (audited.get(key) ?? 0))).toEqual([]);
      owing += Number((await server.get(1, 'holding', 0, 3)).some((held) => held !== FALLBACK));
    }
    await site.run();
    await soon(atFallback);
    expect(owing).toBeGreaterThan(0);
    console.log(
      `${KILLS} kills, ${owing} of them with a fallback owed; the device saw ${(await server.writes()).length} writes`,
    );
  },
  KILLS * 20_000,
);
