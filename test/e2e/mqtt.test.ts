import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { eventually, launch, siteOnDisk } from '../support/cli.ts';
import { startMosquitto } from '../support/mosquitto.ts';

const SENSOR = { ENERGY: { Total: 12.345, Power: 120, Factor: 0.95, Voltage: 230, Current: 0.55 } };
const plug = { driver: 'mqtt', broker: 'main', profile: 'tasmota', topic: 'plug' };

describe.for(['with', 'without'])('%s a daemon', (how) => {
  async function start(context, retained) {
    const broker = await startMosquitto(context);
    const peer = await broker.connect('#');
    for (const [topic, payload] of Object.entries(retained)) await peer.publish(topic, payload, { retain: true });
    const brokers = { main: { url: broker.url } };
    const site = siteOnDisk(context, { brokers, devices: { boiler: plug } });
    if (how === 'with') {
      await site.run();
      // Only the daemon now knows the broker, so an answer has come through it.
      site.save({ devices: { boiler: plug } });
    }
    return { broker, peer, site, restore: () => site.save({ brokers, devices: { boiler: plug } }) };
  }

  test('mqtt scan prints a block that passes check, and publishes nothing', async (context) => {
    const retained = { 'tele/plug/SENSOR': SENSOR, 'tele/desk: "A"/SENSOR': SENSOR, 'boiler/flow': '61.5' };
    const { peer, site, restore } = await start(context, retained);
    expect(await site.json('mqtt', 'scan', '--for', '100ms')).toMatchObject({
      configured: ['boiler'],
      devices: [
        { id: 'desk_a', entry: { profile: 'tasmota', topic: 'desk: "A"' } },
        { id: 'boiler_2', samples: { flow: 61.5 } },
      ],
    });
    const { code, stdout } = await site.cli('mqtt', 'scan', '--for', '100ms');
    expect([code, stdout]).toEqual([0, expect.stringContaining('# Already in the site file: boiler.')]);
    restore();
    appendFileSync(site.file, stdout.replace(/^devices:\n/m, ''));
    expect(await site.json('check')).toMatchObject({ valid: true, devices: 3 });
    expect(peer.messages.map(({ topic }) => topic)).toEqual(Object.keys(retained));
  });

  test("mqtt trace shows a device's payloads and what its points make of them, until Ctrl-C", async (context) => {
    const { peer, site } = await start(context, { 'tele/plug/SENSOR': SENSOR });
    const trace = launch(context, ['mqtt', 'trace', 'boiler', '--config', site.file]);
    await eventually(() => expect(trace.stderr).toContain('listening to tele/plug/LWT'));
    await peer.publish('tele/plug/SENSOR', { ENERGY: { Power: [40, 60], Voltage: null } });
    await peer.publish('stat/plug/POWER', '\u001b[2J');
    await peer.publish('tele/plug/LWT', 'Offline');
    await eventually(() => expect(trace.stdout).toContain('boiler: offline'));
    expect(await trace.stop('SIGINT')).toBe(0);
    for (const text of [
      'tele/plug/SENSOR [retained] {"ENERGY"',
      '  boiler.power = 120 W (stale)',
      '  boiler.power = 100 W (good)',
      '  boiler.voltage_l1 is bad (invalid)',
      'stat/plug/POWER \\u001b[2J',
    ]) {
      expect(trace.stdout).toContain(text);
    }
  });

  test('mqtt trace takes a filter and a time, and the commands explain what fails', async (context) => {
    const { broker, site } = await start(context, { 'a/b': '1', 'c/d': '2' });
    expect(await site.json('mqtt', 'trace', 'a/+', '--for', '100ms')).toMatchObject({
      topic: 'a/b',
      retained: true,
      payload: '1',
    });
    expect(await site.cli('mqtt', 'trace', 'a+')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('wildcard'),
    });
    expect((await site.cli('mqtt', 'trace', 'boilr', '--for', '100ms')).stderr).toContain('did you mean "boiler"?');
    await broker.stop();
    expect(await site.cli('mqtt', 'scan')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('ECONNREFUSED'),
    });
  });
});
