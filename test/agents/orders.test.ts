import { expect, test } from 'vitest';
import { ordersIn } from '../../src/agents/model/orders.ts';

const POINTS = ['lobby.setpoint', 'office.heating', 'office.cooling', 'pump-2.run', 'tstat7.sp'];
const ZONES = new Map([['大厅', { heating: 'tstat7.sp' }]]);
const orders = (text) => ordersIn(text, POINTS, ZONES, (point) => (point === 'pump-2.run' ? undefined : 'degC'));

test.for([
  ['Set the lobby to 21.', { 'lobby.setpoint': 21 }],
  ['Can you set LOBBY.setpoint to 20,5 °C?', { 'lobby.setpoint': 20.5 }],
  ['set the lobby to 72 °F for an hour', { 'lobby.setpoint': 22.2 }, 3_600_000],
  ['set the lobby to 72 degrees fahrenheit for 30m', { 'lobby.setpoint': 22.2 }, 1_800_000],
  ['turn the lobby up to 22 degrees please', { 'lobby.setpoint': 22 }],
  ['set office heating to 20 and office cooling to 25', { 'office.heating': 20, 'office.cooling': 25 }],
  ['set the lobby and the office heating to 20', { 'lobby.setpoint': 20, 'office.heating': 20 }],
  ['If the office is below 18, set the lobby to 22', { 'lobby.setpoint': 22 }],
  ['set the lobby to 22 if the office is below 18', { 'lobby.setpoint': 22 }],
  ['set the lobby to 22 because of a visit', { 'lobby.setpoint': 22 }],
  ['switch off pump 2', { 'pump-2.run': false }],
  ['turn pump-2 on for 5 minutes', { 'pump-2.run': true }, 300_000],
  ['把大厅设为21度，2小时', { 'tstat7.sp': 21 }, 7_200_000],
  ['把大厅设为21度，1.5小时', { 'tstat7.sp': 21 }, 5_400_000],
  ['1.5小时内把大厅设为21度', { 'tstat7.sp': 21 }, 5_400_000],
])('%s', ([text, values, holdMs]) => {
  const found = orders(text);
  expect([Object.fromEntries(found.writes.map(({ point, value }) => [point, value])), found.holdMs]).toEqual([
    values,
    holdMs,
  ]);
});

test.for([
  'set the gym to 21',
  'set the office to 21',
  'set the lobby fan to 21',
  'switch off pump 3',
  'switch off pump 2 and pump 3',
  'set the lobby to 21 and the gym to 22',
  'raise the lobby by 2',
  'Is the lobby set to 21?',
  'The lobby is set to 21',
  'Someone set the lobby to 25, why?',
  'Did Ann set the lobby to 21?',
  "don't set the lobby to 21",
  'set the lobby to 21 tomorrow',
  'set the lobby to 21 at 6pm',
  'At noon, set the lobby to 21',
  'At five, set the lobby to 21',
  'In ten minutes, set the lobby to 21',
  'Every night, set the lobby to 18',
  'On 5 January, set the lobby to 21',
  '30分钟后把大厅设为21度',
  '周五把大厅设为21度',
  '下午把大厅设为21度',
  '每天把大厅设为21度',
  'set the lobby to 21 for a while',
  'set the lobby to 21 kW',
  'set the lobby to 21 %',
  'set the lobby to 1,000',
  'set the lobby to 21 or 22',
  'set the lobby to 21 10 minutes from now',
  'set the lobby to 21, starting in June',
  'set the lobby to 21-22',
  'set the lobby to 21 and raise the office by 1',
  'switch pump 2 off and the gym too',
])('no change is on offer for: %s', (text) => {
  expect(orders(text).writes).toEqual([]);
});
