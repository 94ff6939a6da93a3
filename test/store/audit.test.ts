import { expect, test } from 'vitest';
import { systemClock } from '../../src/host/clock.ts';
import { Store } from '../../src/store/store.ts';
import { tempFolder } from '../support/folder.ts';
import { keptLog, startSite } from '../support/site.ts';

const POINT = 'lobby.setpoint';

test.for(['live', 'shadow'])('in %s mode the last write is no renewal and no refusal', async (mode, context) => {
  const site = await startSite(context, { [POINT]: { min: 16, max: 26, fallback: 21 } }, { mode });
  const ids = [];
  for (const value of [22, 40, 23, 50, 23]) {
    ids.push((await site.set(POINT, value)).id);
    await site.advance();
  }
  const store = await Store.open(site.copyDisk(), keptLog().log, true, systemClock);
  expect(await store.readLastRecords(POINT)).toMatchObject({ write: { id: ids[2] }, refusal: { id: ids[3] } });
  expect(await store.readLastRecords('lobby.fan')).toEqual({});
  await store.close();
});

test('a setting outlives a restart, until it is removed', async (context) => {
  const folder = tempFolder(context);
  const first = await Store.open(folder, keptLog().log, true, systemClock);
  await first.saveSetting('halt', { by: 'ann' });
  await first.close();
  const store = await Store.open(folder, keptLog().log, true, systemClock);
  expect(await store.readSetting('halt')).toEqual({ by: 'ann' });
  await store.saveSetting('halt', undefined);
  expect(await store.readSetting('halt')).toBeUndefined();
  await store.close();
});
