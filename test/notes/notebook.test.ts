import { expect, test, vi } from 'vitest';
import { withGoals } from '../../src/building/goals.ts';
import { zoneSchema } from '../../src/building/zone.ts';
import { virtualClock } from '../../src/core/clock.ts';
import { HOUR } from '../../src/core/duration.ts';
import { Notebook } from '../../src/notes/notebook.ts';
import { keptLog } from '../support/site.ts';

const OPERATOR = { writer: 'operator', user: 'op' };
const NEVER = new Promise(() => {});

/** The scripted model finds every note too cold, or else empty. */
function rig() {
  const zones = new Map([['lab', zoneSchema.parse({ temperature: 't', heating: 'h' })]]);
  const site = { clock: virtualClock(Date.parse('2027-01-04T10:00Z')), audit: [], replans: 0 };
  const answer = async ({ grammar }) => {
    await site.thinking;
    return { answered: true, text: grammar.includes('too cold') ? 'too cold' : 'empty' };
  };
  site.model = { answer };
  site.start = async () => {
    site.notes?.close();
    site.notes = new Notebook({
      clock: site.clock,
      log: keptLog().log,
      store: {
        readSetting: async () => site.disk && JSON.parse(site.disk),
        async saveSetting(_, value) {
          if (site.isFull) throw new Error('the disk is full');
          site.disk = JSON.stringify(value);
        },
      },
      building: () => ({ timezone: 'UTC', zones, schedules: new Map() }),
      model: () => site.model,
      followers: (names) => names.map(() => ({ id: 'comfort', replan: () => site.replans++ })),
      record: async ({ writer }, what) => site.audit.push(`${writer} ${what}`),
    });
    await site.notes.restore();
    site.notes.resume();
    return site;
  };
  site.add = (text, waitMs = HOUR, caller = OPERATOR) => site.notes.add(text, caller, waitMs);
  site.need = (hours = 0) =>
    withGoals({ inUse: true, band: [20, 26] }, site.notes.goals(), 'lab', site.clock.now().wall + hours * HOUR);
  return site.start();
}

test('a note is audited, is planned with at once, survives a restart and expires', async () => {
  const site = await rig();
  const note = await site.add('lab is freezing');
  expect(note).toMatchObject({
    id: '1',
    status: 'understood',
    expires: '2027-01-04T14:00:00.000Z',
    followed_by: ['comfort'],
  });
  expect(site.audit).toEqual([
    'operator added note 1: "lab is freezing"',
    `operator note 1 is understood: ${note.summary}`,
  ]);
  expect(site.replans).toBe(1);
  await site.start();
  expect([site.notes.list(), site.need().band]).toEqual([[note], [22, 27]]);
  site.clock.advance(4 * HOUR);
  expect([site.notes.list(), site.notes.goals()]).toEqual([[], []]);
  expect((await site.add('lab is freezing')).id).toBe('2');
});

test('notes do not add up: the newest holds, and the older again after it', async () => {
  const site = await rig();
  for (let count = 0; count < 5; count++) await site.add('lab is freezing');
  await site.add('keep the lab at 23 °C from 11 to 12');
  expect([0, 1, 2, 4].map((hours) => site.need(hours).band)).toEqual([
    [22, 27],
    [22.5, 23.5],
    [22, 27],
    [20, 26],
  ]);
});

test('a slow model holds up no caller, and a note left unread by a stop is read as of when it was written', async () => {
  const site = await rig();
  site.thinking = NEVER;
  expect((await site.add('lab closed tomorrow', 0)).status).toBe('reading');
  expect(site.notes.goals()).toEqual([]);
  site.clock.advance(20 * HOUR);
  site.thinking = undefined;
  await site.start();
  await vi.waitFor(() => expect(site.notes.list()[0].summary).toContain('Tue 5 Jan 00:00 to 24:00'));
  expect(site.need().inUse).toBe(false);
});

test('a note that is removed while it is read stays removed', async () => {
  const site = await rig();
  const thinking = Promise.withResolvers();
  site.thinking = thinking.promise;
  const adding = site.add('lab is freezing');
  await vi.waitFor(() => expect(site.audit).toHaveLength(1));
  await site.notes.remove('1', OPERATOR);
  thinking.resolve();
  expect(await adding).toMatchObject({ status: 'not_understood', summary: expect.stringContaining('removed') });
  expect([site.notes.list(), site.notes.goals()]).toEqual([[], []]);
});

test('only an operator removes the notes of others', async () => {
  const site = await rig();
  await site.add('lab is freezing');
  await site.add('lab closed today', HOUR, { writer: 'scada' });
  await expect(site.notes.remove('1', { writer: 'scada' })).rejects.toThrow('note 1 is from operator');
  await expect(site.notes.remove('3', OPERATOR)).rejects.toThrow('there is no note "3"');
  await site.notes.remove('2', OPERATOR);
  expect(site.need()).toEqual({ inUse: true, band: [22, 27] });
});

test.each([
  [undefined, /names none under "models"/],
  [{ answer: async () => ({ answered: false, why: 'it died' }) }, /could not read it: it died/],
])('with the model %o a note says why, and changes nothing', async (model, why) => {
  const site = await rig();
  site.model = model;
  expect(await site.add('lab is freezing')).toMatchObject({
    status: 'not_understood',
    summary: expect.stringMatching(why),
  });
  expect(site.notes.goals()).toEqual([]);
});

test('a full disk refuses a note and its removal', async () => {
  const site = await rig();
  await site.add('lab is freezing');
  site.isFull = true;
  await expect(site.add('lab closed today')).rejects.toThrow('nothing has changed: the disk is full');
  await expect(site.notes.remove('1', OPERATOR)).rejects.toThrow('nothing has changed');
  expect(site.notes.list().map(({ id }) => id)).toEqual(['1']);
});

test('notes are bounded, and one that was not understood makes room', async () => {
  const site = await rig();
  await site.add('lab closed every day');
  for (let count = 0; count < 42; count++) await site.add('lab is freezing');
  site.thinking = NEVER;
  for (let count = 0; count < 8; count++) await site.add('lab is freezing', 0);
  await expect(site.add('lab is freezing')).rejects.toThrow('8 notes are waiting');
  site.thinking = undefined;
  await site.start();
  await vi.waitFor(() => expect(site.notes.list().filter(({ status }) => status === 'understood')).toHaveLength(50));
  await expect(site.add('lab is freezing')).rejects.toThrow('50 notes, which is the limit');
});
