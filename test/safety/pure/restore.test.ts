import { expect, test } from 'vitest';
import { revive, save } from '../../../src/safety/saved.ts';
import { after, ended, read, request, sending, settled } from './events.ts';
import { ask, FROST, heating, limitOf, NOW, owing, refused, WALL } from './situation.ts';

const RESTORE = { fallback: 'restore' };
const OBSTACLE =
  'it was written before it had been read, so there is nothing to restore; change it at the device, or give it a fixed "fallback"';
const unread = (...events) => after(RESTORE, {}, sending(request(FROST, 24)), settled('confirmed'), ...events);

test('with nothing to restore, the fallback stays owed and blocked, also across a restart', () => {
  const state = unread(ended(FROST));
  const blocked = { obstacle: OBSTACLE, isBlocked: true };
  expect(state.owed).toEqual(owing('released', blocked));
  const now = { mono: NOW, wall: WALL };
  expect(revive(limitOf(RESTORE), save(limitOf(RESTORE), state, now), now)).toMatchObject({
    writtenOver: [24],
    owed: blocked,
  });
});

test('no value of ours becomes the one to restore, and the first other reading does', () => {
  const rewritten = [read(24), sending(request(FROST, 25), 24), settled('confirmed'), read(24), read(25)];
  expect(unread(...rewritten)).toMatchObject({ restore: undefined, writtenOver: [24, 25] });
  expect(unread(...rewritten, read(19), read(18))).toMatchObject({ restore: 19, writtenOver: undefined });
});

test('only the last values written over it are kept', () => {
  const values = Array.from({ length: 20 }, (_, index) => index);
  expect(unread(...values.map((value) => sending(request(FROST, value)))).writtenOver).toEqual(values.slice(4));
});

test('no lease is granted until there is something to restore', () => {
  const set = (state) => ask(heating(RESTORE, { state }), { heat: 22 });
  expect(set({ owed: owing(), writtenOver: [20] })).toEqual(refused('restore', OBSTACLE));
  expect(set({ writtenOver: [20] }).kind).toBe('accepted');
});
