import { expect, test } from 'vitest';
import { drivers } from '../../drivers/index.ts';
import { STEP_MS, STEPS_A_DAY } from '../../src/building/thermal.ts';
import { parseSite } from '../../src/config/site.ts';
import { isoTime, virtualClock } from '../../src/core/clock.ts';
import { DAY, HOUR } from '../../src/core/duration.ts';
import { startDaemon } from '../../src/daemon.ts';
import { tempFolder } from '../support/folder.ts';
import { startMosquitto } from '../support/mosquitto.ts';
import { heatedRoom, winterOutdoor } from '../support/room.ts';
import { keptLog } from '../support/site.ts';

const TOPIC = 'zigbee2mqtt/hall';
const MONDAY = Date.parse('2027-01-04T00:00Z');

/** A simulated room whose valve speaks as zigbee2mqtt does, on a real broker. The site has no meter and no weather. */
async function start(context) {
  const broker = await startMosquitto(context);
  const peer = await broker.connect(`${TOPIC}/set`);
  const clock = virtualClock(MONDAY);
  const room = heatedRoom();
  const valve = { setpoint: 18, writes: [] };
  const report = () =>
    peer.publish(TOPIC, {
      local_temperature: Math.round(room.air * 10) / 10,
      occupied_heating_setpoint: valve.setpoint,
      last_seen: isoTime(clock.now().wall),
    });
  peer.client.on('message', (_topic, payload) => {
    valve.setpoint = JSON.parse(payload).occupied_heating_setpoint;
    valve.writes.push(valve.setpoint);
    clock.advance(1);
    void report();
  });

  const document = {
    site: { id: 'school' },
    mode: 'live',
    data_dir: tempFolder(context),
    brokers: { main: { url: broker.url } },
    devices: { hall: { driver: 'mqtt', broker: 'main', profile: 'zigbee2mqtt-thermostat', topic: TOPIC } },
    limits: { 'hall.setpoint': { min: 12, max: 23, max_writes_per_day: 24, fallback: 18, writers: ['agent:heat'] } },
    schedules: { open: { weekly: { 'mon-fri': ['08:00-17:00'] }, closed: ['2027-01-08'] } },
    zones: { hall: { temperature: 'hall.temperature', heating: 'hall.setpoint', occupied: 'open' } },
    agents: { heat: { type: 'energy', config: { controller: 'mpc' } } },
  };
  let daemon;
  async function heard() {
    const arrival = Promise.withResolvers();
    daemon.events.once('reading', arrival.resolve);
    // Until the gateway has subscribed, a report is lost.
    const repeat = setInterval(report, 200);
    await Promise.all([report(), arrival.promise]);
    clearInterval(repeat);
    await daemon.settle();
  }
  async function boot() {
    daemon = await startDaemon(parseSite(document, { dir: '/', drivers }), {
      log: keptLog().log,
      clock,
      simulation: true,
    });
    await heard();
  }
  await boot();
  context.onTestFinished(() => daemon.stop());

  return {
    valve,
    async restart() {
      await daemon.stop();
      await boot();
    },
    inputs: async () => (await daemon.operations.decisions('heat', { since: HOUR })).items[0].inputs,
    async day() {
      const steps = [];
      while (steps.length < STEPS_A_DAY) {
        const { wall } = clock.now();
        const heat = room.step(valve.setpoint, winterOutdoor(wall));
        steps.push({ hour: (wall % DAY) / HOUR, air: room.air, setpoint: valve.setpoint, heat });
        clock.advance(STEP_MS);
        await heard();
      }
      return steps;
    },
  };
}

test('mpc learns a radiator over MQTT with no meter, and keeps its model', { timeout: 180_000 }, async (context) => {
  const site = await start(context);
  await site.day();
  expect(await site.inputs()).toMatchObject({ planned_zones: 0, left_to_rule_as: expect.stringContaining('two days') });
  await site.day();
  await site.day();
  await site.restart();
  expect(await site.inputs()).toMatchObject({ planned_zones: 1, forecast: 'none' });

  site.valve.writes.length = 0;
  const thursday = await site.day();
  const open = thursday.filter(({ hour }) => hour >= 8 && hour < 17);
  expect(Math.min(...open.map(({ air }) => air))).toBeGreaterThanOrEqual(20);
  expect(Math.max(...open.map(({ air }) => air))).toBeLessThanOrEqual(21);
  expect(thursday.filter(({ hour, heat }) => (hour < 2 || hour >= 17.5) && heat > 0)).toEqual([]);
  expect(site.valve.writes.length).toBeLessThan(12);
  expect(site.valve.writes.filter((value) => value % 0.5 !== 0)).toEqual([]);

  const holiday = await site.day();
  expect(new Set(holiday.map(({ setpoint }) => setpoint))).toEqual(new Set([12]));
});
