import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Discovery } from '../../../drivers/mqtt/discovery.ts';
import { conclude } from '../../../drivers/mqtt/scan.ts';
import { MAX_TOPICS, Sightings } from '../../../drivers/mqtt/sightings.ts';
import { named, siteBlock } from '../../../src/cli/mqtt/scan.ts';
import { loadSite } from '../../../src/config/site.ts';
import { printable } from '../../../src/core/text.ts';
import { tempFolder } from '../../support/folder.ts';
import { bytesOf } from '../../support/mosquitto.ts';
import { mqttProfiles, probeContext, siteWith } from './rig.ts';

const profiles = mqttProfiles();

function scanOf(messages, devices = new Map()) {
  const sightings = new Sightings();
  const discovery = new Discovery(sightings);
  for (const [topic, payload] of messages) discovery.take({ topic, payload: bytesOf(payload) });
  return conclude(sightings, { name: 'main', devices, profiles });
}

const entriesOf = (messages) =>
  scanOf(Object.entries(messages)).devices.map(({ entry: { driver, broker, ...rest } }) => rest);

const numeric = (property, unit) => ({ type: 'numeric', property, unit, access: 5 });
const zigbee = (friendly_name, ...exposes) => ({ friendly_name, definition: { exposes } });
const climate = (setpoint) => ({
  type: 'climate',
  features: [
    numeric('local_temperature', '°C'),
    numeric(setpoint, '°C'),
    { type: 'enum', property: 'system_mode', access: 7 },
  ],
});
const tasmota = (rl, ft = '%prefix%/%topic%/') => ({
  'tasmota/discovery/AABBCC001122/sensors': {
    sn: { ENERGY: { Total: 1, Power: [4, 6], Factor: 1, Voltage: 230, Current: 1 } },
  },
  'tasmota/discovery/AABBCC001122/config': { t: 'plug', ft, tp: ['cmnd', 'stat', 'tele'], rl },
});

test("zigbee2mqtt's device list names sleeping valves by their setpoint key, and offers the rest with units", () => {
  const devices = [
    { friendly_name: 'Coordinator', definition: null },
    zigbee('hall', climate('occupied_heating_setpoint')),
    zigbee('hall/air', numeric('temperature', '°C'), { ...numeric('duration'), access: 2 }),
    zigbee('office', climate('current_heating_setpoint')),
    { ...zigbee('attic', climate('current_heating_setpoint')), disabled: true },
  ];
  const availability = (name) => [`z/${name}/availability`, 'z/bridge/state'];
  const points = { running_state: false };
  expect(entriesOf({ 'z/bridge/devices': devices, 'z/bridge/health': { load: 1 }, 'z/hall/set': { x: 1 } })).toEqual([
    { profile: 'zigbee2mqtt-thermostat', topic: 'z/hall', availability: availability('hall'), points },
    { profile: 'zigbee2mqtt-thermostat-tuya', topic: 'z/office', availability: availability('office'), points },
    {
      topic: 'z/hall/air',
      availability: availability('hall/air'),
      timestamp: 'last_seen',
      points: { temperature: { topic: '{topic}', path: 'temperature', unit: 'degC' } },
    },
  ]);
});

test("Tasmota's discovery names a plug before it reports, and drops a relay that it lacks", () => {
  expect(entriesOf(tasmota([1, 0]))).toEqual([{ profile: 'tasmota', topic: 'plug' }]);
  expect(entriesOf(tasmota([0, 0]))).toEqual([{ profile: 'tasmota', topic: 'plug', points: { relay: false } }]);
});

test('a Tasmota with its own FullTopic is offered point by point', () => {
  expect(entriesOf(tasmota([1], '%topic%/%prefix%'))).toMatchObject([
    {
      topic: 'plug/tele/SENSOR',
      availability: ['plug/tele/LWT'],
      points: { energy_power_1: { path: 'ENERGY.Power.1' } },
    },
  ]);
});

test("bare values side by side make one device, and text and a gateway's own telemetry make none", () => {
  const telemetry = { seq: 1, time: 'x', values: { p: 1 } };
  expect(
    entriesOf({ 'boiler/flow': '61.5', 'boiler/return': '48', 'boiler/mode': 'eco', 'g/plant/telemetry/m': telemetry }),
  ).toEqual([{ topic: 'boiler', points: { flow: { topic: '{topic}/flow' }, return: { topic: '{topic}/return' } } }]);
});

test('configured, offline and silent devices are told apart', (context) => {
  const { devices } = probeContext(siteWith(context, { devices: { kettle: { profile: 'tasmota', topic: 'plug' } } }));
  const messages = Object.entries({ ...tasmota([1]), 'tele/plug/LWT': 'Offline', 'shelly/online': 'true' });
  expect(scanOf(messages)).toMatchObject({ devices: [{ offline: true }], configured: [], silent: ['shelly/online'] });
  expect(scanOf(messages, devices)).toMatchObject({ devices: [], configured: ['kettle'] });
});

test('a scan holds only so many topics and fields, and says so', () => {
  const many = Array.from({ length: MAX_TOPICS + 50 }, (_, n) => [`t${n}`, '1']);
  expect(scanOf(many)).toMatchObject({ topics: MAX_TOPICS, incomplete: true });
  const wide = scanOf(many.map(([key]) => ['t', { [key]: 1 }]));
  expect([Object.keys(wide.devices[0].entry.points).length, wide.incomplete]).toEqual([100, true]);
});

test('the printed block loads, and means what was found, whatever the topics and keys are called', (context) => {
  const file = join(tempFolder(context), 'site.yaml');
  const awkward = [
    '{topic}',
    '__proto__',
    'constructor',
    '<<',
    'a: b',
    '"',
    "'",
    '\\',
    '\u202e',
    '\u2028',
    '\ufeff',
    '1',
    '1e3',
    'null',
    'İ',
    'a.b',
    '$',
    ' ',
    '',
    'set',
    'availability',
    '𝐀'.repeat(70),
  ];
  const word = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: 'binary', maxLength: 5 }), fc.string());
  const topic = fc.array(word, { minLength: 1, maxLength: 3 }).map((levels) => levels.join('/'));
  const payload = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.json(),
    fc.integer(),
    fc.dictionary(word, fc.oneof(fc.integer(), fc.dictionary(word, fc.integer()))),
    fc.constant({ local_temperature: 20, occupied_heating_setpoint: 21 }),
  );
  const property = fc.property(fc.array(fc.tuple(topic, payload)), (messages) => {
    const devices = named(scanOf(messages).devices, []);
    const block = siteBlock(devices).map(printable).join('\n');
    writeFileSync(file, `site: { id: plant }\nbrokers: { main: { url: "mqtt://127.0.0.1:1" } }\n${block}\n`);
    expect([...loadSite(file).site.devices.keys()].sort()).toEqual(devices.map(({ id }) => id).sort());
    expect(parse(block)?.devices ?? {}).toEqual(Object.fromEntries(devices.map(({ id, entry }) => [id, entry])));
  });
  fc.assert(property, { seed: 1883, numRuns: 400 });
});
