import { expect, test } from 'vitest';
import { startMosquitto } from '../../support/mosquitto.ts';
import { eventually } from '../bench.ts';
import { examine, siteWith } from './rig.ts';

const valve = { profile: 'zigbee2mqtt-thermostat', topic: 'zigbee2mqtt/hall/valve' };
const plug = { profile: 'tasmota', topic: 'plug' };
const dated = { timestamp: 'Time', points: { p: { topic: 't', path: 'p' } } };

const info = ({ last_seen = 'ISO_8601', own = { optimistic: false }, device_options = {} } = {}) => ({
  config: { advanced: { last_seen }, device_options, devices: { '0x01': { friendly_name: 'hall/valve', ...own } } },
  // The real one is larger than a device's payload may be.
  config_schema: ' '.repeat(300_000),
});
const bridge = (settings) => ({ 'zigbee2mqtt/bridge/info': info(settings) });

test.for([
  ['a well set up zigbee2mqtt', valve, bridge(), []],
  [
    "zigbee2mqtt's defaults",
    valve,
    bridge({ last_seen: 'disable', own: {} }),
    [/no last_seen.*ISO_8601/, /optimistic: false" for "hall\/valve"/],
  ],
  ['optimism that is off for all', valve, bridge({ own: {}, device_options: { optimistic: false } }), []],
  ['an echo that is filtered out', valve, bridge({ own: { filtered_optimistic: ['occupied_heating_setpoint'] } }), []],
  ['optimism with nothing to write', { ...valve, points: { setpoint: false } }, bridge({ own: {} }), []],
  [
    'a payload with no last_seen',
    valve,
    { [valve.topic]: { local_temperature: 20 } },
    [/no last_seen/, /bridge\/info.*unknown/],
  ],
  [
    'a last_seen that is not used',
    { points: { t: { topic: valve.topic, path: 't' } } },
    bridge(),
    [/timestamp: last_seen/, /add zigbee2mqtt\/bridge\/state/],
  ],
  [
    'another base topic',
    { ...valve, topic: 'site/z/hall/valve' },
    { 'site/z/bridge/info': info() },
    [/add site\/z\/bridge\/state/],
  ],
  [
    'a misspelt name',
    { ...valve, topic: 'zigbee2mqtt/hall/valv', points: { setpoint: false } },
    bridge(),
    [/did you mean "hall\/valve"/],
  ],
  ['a device that is online', plug, { 'tele/plug/LWT': 'Online' }, []],
  [
    'a device that is offline',
    plug,
    { 'tele/plug/LWT': 'Offline' },
    [/tele\/plug\/LWT says that it is offline.*power/],
  ],
  ['a time with no zone', dated, { t: { Time: '2027-01-15T10:00:00' } }, [/Time on t is not ISO 8601 with a zone/]],
  ['a clock that is ahead', dated, { t: { Time: '2999-01-15T10:00:00Z' } }, [/ahead.*NTP/]],
  ['a timestamp that is not there', dated, { t: { p: 1 } }, [/t has no Time/]],
])(
  '%s gets the warnings that it deserves, and nothing is published',
  async ([, device, retained, warnings], context) => {
    const broker = await startMosquitto(context);
    const peer = await broker.connect('#');
    for (const [topic, payload] of Object.entries(retained)) await peer.publish(topic, payload, { retain: true });
    const [first, ...rest] = await examine(siteWith(context, { url: broker.url, devices: { device } }));
    expect(first).toMatchObject({ subject: 'broker main', status: 'ok' });
    expect(rest.map(({ message, fix }) => `${message}; ${fix}`)).toEqual(
      warnings.map((one) => expect.stringMatching(one)),
    );
    for (const diagnosis of rest) expect(diagnosis).toMatchObject({ subject: 'device device', status: 'warn' });
    await peer.publish('marker', '1');
    await eventually(() =>
      expect(peer.messages.map(({ topic }) => topic)).toEqual([...Object.keys(retained), 'marker']),
    );
  },
);

test('every broker is examined, with or without devices', async (context) => {
  const [up, down] = [await startMosquitto(context), await startMosquitto(context)];
  await down.stop();
  expect(await examine(siteWith(context, { url: up.url, brokers: { spare: { url: down.url } } }))).toEqual([
    { subject: 'broker main', status: 'ok', message: `127.0.0.1:${up.port} accepts us` },
    {
      subject: 'broker spare',
      status: 'fail',
      message: expect.stringContaining('ECONNREFUSED'),
      fix: expect.any(String),
    },
  ]);
});
