import { expect, test } from 'vitest';
import { mqttDriver } from '../../../drivers/mqtt/driver.ts';
import { complaints } from '../bench.ts';
import { siteWith } from './rig.ts';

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
  [{ also: { topic: 'u' }, writable: true, command_topic: 'u' }, /^points.p.command_topic: this topic is also read/],
  [{ topic: 'a/'.repeat(300) }, /^points.p.topic: .*at most 200 levels/],
  [{ device_unit: 'Wh' }, /^points.p.device_unit: .*needs a unit/],
  [{ device_unit: 'Wh', unit: 'kW' }, /^points.p.device_unit: Wh cannot be converted to kW/],
  [{ type: 'boolean', counter: true }, /^points.p.counter: .*does not apply/],
  [{ sum: true, writable: true, command_topic: 't/set' }, /^points.p.sum: .*cannot be written/],
  [{ words: { true: 'ON', false: 'OFF' } }, /^points.p.words: .*does not apply/],
  [{ type: 'boolean', words: { true: 'ON', false: 'on' } }, /^points.p.words: .*different words/],
])('a point with %j is refused', ([change, complaint]) => {
  const entry = { broker: 'main', points: { p: { topic: 't', ...change } } };
  expect(complaints(mqttDriver, entry)).toEqual([expect.stringMatching(complaint)]);
});

const valve = (topic) => ({ profile: 'zigbee2mqtt-thermostat', topic });

test.for(['zigbee2mqtt/ground floor/hall valve', 'z/$&/$1', 'z/{topic}'])(
  'the topic %s fills a profile',
  (topic, context) => {
    const { settings } = siteWith(context, { devices: { valve: valve(topic) } }).devices.get('valve');
    expect(settings.points.setpoint).toMatchObject({ topic, command_topic: `${topic}/set` });
    expect(settings.availability[0]).toBe(`${topic}/availability`);
  },
);

test.for([
  [{ profile: 'tasmota' }, /site.yaml:\d+: devices.plug.topic: this is required: .*"tele\/{topic}\/SENSOR"/],
  [{ profile: 'tasmota', topic: 'plug/#' }, /devices.plug.topic: .*no wildcard/],
  [{ profile: 'tasmota', topic: 'x'.repeat(1020) }, /devices.plug.topic: .*at most 1024/],
  [{ topic: 'plug', points: { p: { topic: 't' } } }, /devices.plug.topic: this has no effect/],
])('a missing, unfit or unused topic is explained (%#)', ([plug, complaint], context) => {
  expect(() => siteWith(context, { devices: { plug } })).toThrow(complaint);
});

test("a device's max_age is the default for its points, and a counter is declared", (context) => {
  const points = { a: { topic: 't' }, b: { topic: 't', max_age: '5s', counter: true } };
  const { policy } = siteWith(context, { devices: { d: { max_age: '1m', availability: 'd/LWT', points } } });
  expect([...policy.points.values()].map(({ maxAgeMs, counter }) => [maxAgeMs, counter])).toEqual([
    [60_000, undefined],
    [5000, {}],
  ]);
});

test('two devices may not send the same command, unless on different brokers or paths', (context) => {
  const load = (devices) => () => siteWith(context, { devices, brokers: { other: { url: 'mqtt://127.0.0.1:1' } } });
  expect(load({ a: valve('z/v'), b: valve('z/v') })).toThrow(
    /devices.b.points.setpoint.command_topic: a.setpoint sends/,
  );
  expect(load({ a: valve('z/v'), b: { ...valve('z/v'), broker: 'other' } })).not.toThrow();
  expect(load({ a: valve('z/v'), b: { ...valve('z/v'), profile: 'zigbee2mqtt-thermostat-tuya' } })).not.toThrow();
});

test("one device's command topic may not be another's state topic", (context) => {
  const devices = { spy: { points: { p: { topic: 'z/v/set' } } }, valve: valve('z/v') };
  expect(() => siteWith(context, { devices })).toThrow(/devices.valve.*spy reads z\/v\/set/);
});
