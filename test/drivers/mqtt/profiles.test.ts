import { expect, test } from 'vitest';
import { startMosquitto } from '../../support/mosquitto.ts';
import { eventually } from '../bench.ts';
import { fixtureOf, isUp, mqttProfiles, openSite, probe, siteWith } from './rig.ts';

const stamped = (payload) => payload.replace('<now>', new Date().toISOString());

async function start(context, entry) {
  const broker = await startMosquitto(context);
  const site = siteWith(context, { url: broker.url, devices: { device: entry } });
  const { device } = openSite(context, site);
  await isUp(device);
  return { broker, device };
}

test.for(mqttProfiles())('$name reads, writes and goes offline as its fixture says', async (profile, context) => {
  expect(profile).toMatchObject({
    description: expect.stringMatching(/\w/),
    source: expect.stringMatching(/\w/),
    notes: expect.stringContaining('Not checked on hardware'),
  });
  const { topic, messages, values, writes = {}, offline } = fixtureOf(profile.name);
  const { broker, device } = await start(context, { profile: profile.name, topic });
  expect(Object.keys(values).sort()).toEqual(Object.keys(device.points).sort());
  expect(Object.keys(writes)).toEqual(Object.keys(device.points).filter((name) => device.points[name].writable));

  const peer = await broker.connect(...Object.values(writes).map(({ command }) => command.topic));
  for (const [topic, payload] of Object.entries(messages)) await peer.publish(topic, stamped(payload));
  await eventually(() => expect(device.latest).toEqual(values));

  for (const [name, { value, command, reply }] of Object.entries(writes)) {
    const written = device.write(name, value);
    await eventually(() => expect(peer.messages.at(-1)).toMatchObject(command));
    await peer.publish(reply.topic, stamped(reply.payload));
    expect(await written).toEqual({ outcome: 'confirmed' });
  }

  for (const [topic, payload] of Object.entries(offline)) await peer.publish(topic, payload);
  await eventually(() => expect(device.state).toBe('down'));
  expect(Object.values(device.latest)).toEqual(Object.keys(values).map(() => ({ bad: 'offline' })));
});

test.for(mqttProfiles())('a scan recognises $name by its fixture', async ({ name }, context) => {
  const { topic, messages } = fixtureOf(name);
  const broker = await startMosquitto(context);
  const peer = await broker.connect();
  for (const [topic, payload] of Object.entries(messages)) await peer.publish(topic, payload, { retain: true });
  const [found] = await Array.fromAsync(probe(siteWith(context, { url: broker.url }), { action: 'scan', for: '1ms' }));
  expect(found.devices.map(({ entry }) => entry)).toEqual([{ driver: 'mqtt', broker: 'main', profile: name, topic }]);
});

test('a Shelly that exports reads negative, and its missing neutral current is bad, not zero', async (context) => {
  const points = { current_n: { topic: '{topic}/status/em:0', path: 'n_current', unit: 'A' } };
  const { broker, device } = await start(context, { profile: 'shelly-pro-3em', topic: 'grid', points });
  await (await broker.connect()).publish('grid/status/em:0', '{"total_act_power":-850.5,"n_current":null}');
  await eventually(() => expect(device.latest).toEqual({ power: -850.5, current_n: { bad: 'invalid' } }));
});

test("a valve that answers under another setpoint key does not confirm the profile's", async (context) => {
  const points = { setpoint: { confirm_within: '500ms' } };
  const { broker, device } = await start(context, { profile: 'zigbee2mqtt-thermostat', topic: 'z/valve', points });
  const valve = await broker.connect('z/valve/set');
  valve.client.on('message', () => valve.client.publish('z/valve', '{"current_heating_setpoint":21}'));
  expect(await device.write('setpoint', 21)).toEqual({
    outcome: 'unknown',
    detail: 'no value on z/valve within 500ms',
  });
  await eventually(() => expect(valve.messages).toMatchObject([{ payload: '{"occupied_heating_setpoint":21}' }]));
});
