import { expect, test } from 'vitest';
import { mqttDriver } from '../../../drivers/mqtt/driver.ts';
import { complaints } from '../bench.ts';

test.for([
  [{ topic: 'tele/+/SENSOR' }, /^points.p.topic: .*no wildcard/],
  [{ topic: '' }, /^points.p.topic: .*empty/],
  [{ topic: 'a\u0000b' }, /^points.p.topic: .*control characters/],
  [{ path: 'Power[0]' }, /^points.p.path: expected keys joined by dots/],
  [{ path: '$.Power' }, /^points.p.path: expected keys joined by dots/],
  [{ scale: 0 }, /^points.p.scale: a scale of 0/],
  [{ type: 'string', scale: 2 }, /^points.p.scale: .*does not apply/],
  [{ writable: true }, /^points.p.writable: .*needs a command_topic/],
  [{ command_topic: 't/set' }, /^points.p.command_topic: .*writable: true/],
  [{ writable: true, command_topic: 't/#' }, /^points.p.command_topic: .*no wildcard/],
  [{ writable: true, command_topic: 't' }, /^points.p.command_topic: this topic is also read/],
])('a point with %j is refused', ([change, complaint]) => {
  const entry = { broker: 'main', points: { p: { topic: 't', ...change } } };
  expect(complaints(mqttDriver, entry)).toEqual([expect.stringMatching(complaint)]);
});
