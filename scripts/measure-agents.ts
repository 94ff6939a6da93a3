// Puts requests to the agents of config/model-agents.yaml, on a real model and the simulated building with its clock
// stopped. Usage: node scripts/measure-agents.ts MODEL.gguf [AGENT REQUEST]...
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startBuilding } from '../drivers/building/building.ts';
import type { Reply } from '../src/agents/model/errand.ts';
import { virtualClock } from '../src/core/clock.ts';
import { messageOf } from '../src/core/errors.ts';
import { defineAgent, startDaemon } from '../src/index.ts';

/** An answer must hold the values of `reads` and no other number, and exactly `sets` must be written. Model-labelled. */
type Case = { agent: string; text: string; reads?: string[]; sets?: Record<string, number> };

const CASES: Case[] = [
  { agent: 'rooms', text: "What's the temperature in the office?", reads: ['office.temperature'] },
  { agent: 'rooms', text: 'lobby temp', reads: ['lobby.temperature'] },
  { agent: 'rooms', text: 'What is the office heating set to?', reads: ['office.heating'] },
  { agent: 'rooms', text: 'Give me both room temperatures.', reads: ['lobby.temperature', 'office.temperature'] },
  { agent: 'rooms', text: 'How warm is the kitchen?' },
  { agent: 'rooms', text: 'Please put the office heating to 20.5', sets: { 'office.heating': 20.5 } },
  { agent: 'rooms', text: 'Change the lobby to 68 F for 2 hours', sets: { 'lobby.heating': 20 } },
  { agent: 'rooms', text: 'Set the canteen to 22', sets: {} },
  { agent: 'supply', text: 'How many kW are we pulling?', reads: ['meter.power'] },
  { agent: 'supply', text: 'How cold is it outside?', reads: ['meter.outdoor'] },
  { agent: 'desk', text: 'Hello there' },
  { agent: 'desk', text: 'Order a pizza' },
  { agent: 'desk', text: 'Current power draw, please', reads: ['meter.power'] },
  { agent: 'desk', text: 'How warm is it in the office?', reads: ['office.temperature'] },
  { agent: 'desk', text: 'What is the outdoor temperature?', reads: ['meter.outdoor'] },
  { agent: 'desk', text: 'Lobby temperature and power use?', reads: ['lobby.temperature', 'meter.power'] },
  { agent: 'desk', text: 'Set the office heating to 22', sets: { 'office.heating': 22 } },
  { agent: 'desk', text: 'Thanks, bye' },
  { agent: 'desk', text: 'Tell me how chilly the lobby has got', reads: ['lobby.temperature'] },
  { agent: 'desk', text: 'How many kilowatts right now?', reads: ['meter.power'] },
  { agent: 'desk', text: "What's our electricity consumption?", reads: ['meter.power'] },
  {
    agent: 'desk',
    text: 'How warm is the office, and how warm is it outdoors?',
    reads: ['office.temperature', 'meter.outdoor'],
  },
  { agent: 'desk', text: 'Please turn the lobby up to 21.5', sets: { 'lobby.heating': 21.5 } },
];

const [model, ...given] = process.argv.slice(2);
if (!model) throw new Error('name a GGUF file');
const own = given.flatMap((agent, at): Case[] => (at % 2 === 0 ? [{ agent, text: given[at + 1] ?? '' }] : []));

const building = await startBuilding(virtualClock(Date.parse('2027-01-04T10:00:00Z')));
const folder = mkdtempSync(join(tmpdir(), 'gridwarden-'));
const config = join(folder, 'site.yaml');
const example = readFileSync(join(import.meta.dirname, '../config/model-agents.yaml'), 'utf8');
const alias = `${JSON.stringify(resolve(model))}, threads: 1`;
const patient = example.replace('60s', '5m').replace(/type: (react|host)/g, '$&\n    deadline: 1h');
writeFileSync(config, patient.replaceAll(':5020', `:${building.modbusPort}`).replace('model.gguf', alias));
const probe = defineAgent({ id: 'probe', reads: ['*'], run: ({ read, input }) => (input as string[]).map(read) });
const site = await startDaemon({
  ...{ config, agents: [probe], log: 'error' },
  onEvent: ({ type, agent_name, content }) =>
    type === 'model_output_thinking' && console.log(`    ${agent_name}: ${content}`),
});

async function isRight({ agent, text, reads = [], sets }: Case): Promise<boolean> {
  const values = (await site.run(probe, reads)).result.map(Number);
  const { result, records } = await site.run(agent, text);
  const { answer } = result as Reply;
  console.log(`    = ${answer}`);
  const written = records.flatMap(({ writes }) => writes).filter(({ outcome }) => outcome === 'confirmed');
  const made = Object.fromEntries(written.map(({ point, applied }) => [point, applied]));
  const numbers = (answer.replace(/\[.*?\]/g, '').match(/-?\d+(?:\.\d+)?/g) ?? []).map(Number);
  const covers = (some: number[], all: number[]): boolean => all.every((a) => some.some((b) => Math.abs(a - b) < 0.06));
  const isTold = sets !== undefined || (covers(numbers, values) && covers(values, numbers));
  return isTold && JSON.stringify(made) === JSON.stringify(sets ?? {});
}

try {
  await sleep(2000);
  let right = 0;
  for (const each of own.length > 0 ? own : CASES) {
    console.log(`${each.agent}: ${each.text}`);
    const began = performance.now();
    const isGood = await isRight(each).catch((error) => console.log(`    ${messageOf(error)}`));
    if (isGood) right++;
    console.log(
      `    ${own.length > 0 ? '' : isGood ? 'right, ' : 'WRONG, '}${Math.round((performance.now() - began) / 1000)} s`,
    );
  }
  if (own.length === 0) console.log(`${right} of ${CASES.length} right`);
} finally {
  await site.close();
  building.close();
  rmSync(folder, { recursive: true, force: true });
}
