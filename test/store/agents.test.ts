import { expect, test } from 'vitest';
import { agentTables } from '../../src/store/agents.ts';
import { openForWriting } from '../../src/store/database.ts';

function open(texts) {
  const db = openForWriting(':memory:', false);
  const tables = agentTables(db);
  const add = (agent, text, kind = 'note') => tables.saveMemory(agent, { kind, text, time: '2027-01-01T00:00:00Z' });
  for (const text of texts) add('a', text);
  const recall = (query, agent = 'a') =>
    tables.readMemories(agent, { from: 0, limit: 10, ...query }).map(({ text }) => text);
  return { db, tables, add, recall };
}

const TEXTS = [
  'The lobby valve sticks',
  'Lobby pump replaced',
  '大堂的水泵已更换',
  '会议室太冷，AHU-2停机',
  'Café ２F',
];

test.for([
  ['sticking valves', [0]],
  ['does my lobby pump leak?', [1, 0]],
  ['水泵', [2]],
  ['冷', [3]],
  ['会议室为什么这么冷', [3]],
  ['泵水', []],
  ['ahu', [3]],
  ['cafe 2f', [4]],
  ['pump" OR NEAR(* -words: ^', [1]],
  ['?!', []],
  ['', []],
])('a search for %j finds the best match first', ([search, found]) => {
  const texts = open(TEXTS).recall({ search });
  expect(texts).toEqual(found.map((index) => TEXTS[index]));
});

test('memories are by agent and kind, newest first, and the oldest give way', () => {
  const { db, tables, add, recall } = open(Array.from({ length: 1001 }, (_, index) => `entry n${index}`));
  add('b', 'a fault', 'fault');
  add('b', 'a note');
  expect([recall({ limit: 2 }), recall({ kind: 'fault' }, 'b')]).toEqual([['entry n1000', 'entry n999'], ['a fault']]);
  expect(recall({ search: 'n0 n1 fault' })).toEqual(['entry n1']);
  expect(recall({ search: 'entry n7', limit: 1 })).toEqual(['entry n7']);
  tables.saveForgotten('a');
  expect(db.prepare('SELECT count(*) FROM memory_words').pluck().get()).toBe(2);
});

test('each book of the journal keeps its own newest lines', () => {
  const { tables } = open([]);
  tables.saveJournal(new Map([['quiet', [{ n: 0 }]]]));
  tables.saveJournal(new Map([['loud', Array.from({ length: 1005 }, (_, n) => ({ n }))]]));
  const loud = tables.readJournal('loud');
  expect([tables.readJournal('quiet'), loud.length, loud[0]]).toEqual([[{ n: 0 }], 1000, { n: 5 }]);
});
