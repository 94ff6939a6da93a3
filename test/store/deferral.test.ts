import { expect, test } from 'vitest';
import { z } from 'zod';
import { AgentMemory } from '../../src/agents/runtime/memory.ts';
import { DAY, HOUR } from '../../src/core/duration.ts';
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
  await store.saveRecord(record('confirmed'), Object.entries({ first: { n: 1 }, both: { n: 1 } }));
  await store.saveRecord({ ...record('confirmed'), id: 'b' }, [['both', { n: 2 }]]);
  await store.saveRecord({ ...record('not_sent'), id: 'c', mode: 'shadow' }, [['both', { n: 3 }]]);
  await store.close();

  const again = await Store.open(folder, console, false, systemClock);
  context.onTestFinished(() => again.close());
  expect(await again.readRecord('a')).toEqual(record('confirmed'));
  expect(Object.fromEntries(await again.readPointStates('live'))).toEqual({ first: { n: 1 }, both: { n: 2 } });
  expect(Object.fromEntries(await again.readPointStates('shadow'))).toEqual({ both: { n: 3 } });
});

test.for([
  [true, [0, 0, 2, 2]],
  [false, [0, 1, 2, 3]],
])("an agent's state is stored once a day only where the store defers: %s", async ([defers, expected], context) => {
  const store = await Store.open(tempFolder(context), console, false, systemClock);
  context.onTestFinished(() => store.close());
  if (defers) store.defer();
  const memory = new AgentMemory('comfort', z.number(), store);
  const stored = [];
  for (const [state, wall] of [0, HOUR, DAY, DAY + HOUR].entries()) {
    await memory.keep({ runs: state + 1, state }, wall, true, false);
    expect(memory.copyOfState()).toBe(state);
    stored.push(JSON.parse((await store.readAgent('comfort')).state).state);
  }
  expect([stored, memory.isBehind]).toEqual([expected, defers]);
});
