import { expect, test } from 'vitest';
import { systemClock } from '../../src/host/clock.ts';
import { Store } from '../../src/store/store.ts';
import { tempFolder } from '../support/folder.ts';

const record = (outcome) => ({
  ...{ id: 'a', time: '2027-01-01T00:00:00.000Z', cause: 'request', writer: 'operator', user: null, reason: '' },
  ...{ mode: 'live', verdict: 'accepted', outcome, expires: null, findings: [], writes: [] },
});

test('what a simulation defers is there for a read, and after the close, in its last version', async (context) => {
  const folder = tempFolder(context);
  const store = await Store.open(folder, console, false, systemClock);
  store.defer();
  await store.saveRecord(record('unknown'), []);
  expect(await store.readRecord('a')).toEqual(record('unknown'));
  await store.saveRecord(record('confirmed'), []);
  for (const state of ['1', '2']) await store.saveAgent('comfort', { saved_at: 0, state });
  await store.close();

  const again = await Store.open(folder, console, false, systemClock);
  context.onTestFinished(() => again.close());
  expect(await again.readRecord('a')).toEqual(record('confirmed'));
  expect(await again.readAgent('comfort')).toMatchObject({ state: '2' });
});
