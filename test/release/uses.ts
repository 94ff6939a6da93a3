// What any installation must be able to do. `gridwarden(words)` runs its command and returns what that printed.
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { eventually } from '../support/cli.ts';
import { startMosquitto } from '../support/mosquitto.ts';
import { startPymodbus } from '../support/pymodbus.ts';

/** What each demo must show, in its story or its log. An emulated machine is too slow for its first readings to be good. */
export const DEMOS = [
  ['demo building --no-model', /SIMULATED/, /REFUSED by rule "max"/, /heating .* confirmed; by agent:comfort/],
  ['demo feeder', /SIMULATED/, /gas 1 MW/, /REFUSED by rule "faulted"/, /close s1/],
];

/** A live site's file, for a thermostat on pymodbus, and a plug and SCADA on mosquitto. */
export async function startPlant(context, dataDir, way = 'tcp') {
  const thermostat = await startPymodbus(context, { 1: { input: { 2: 204 }, holding: { 33: 210 } } }, way);
  const broker = await startMosquitto(context);
  const scada = await broker.connect('gridwarden/plant/telemetry/lobby');
  const register = { type: 'int16', scale: 0.1, unit: 'degC' };
  const siteText = stringify({
    site: { id: 'plant' },
    mode: 'live',
    data_dir: dataDir,
    brokers: { main: { url: broker.url } },
    devices: {
      lobby: {
        driver: 'modbus',
        ...thermostat.connection,
        every: '5s',
        timeout: '5s',
        points: {
          temperature: { table: 'input', address: 2, ...register },
          setpoint: { table: 'holding', address: 33, ...register, writable: true },
        },
      },
      plug: { driver: 'mqtt', broker: 'main', points: { power: { topic: 'plug/power', unit: 'W' } } },
    },
    limits: { 'lobby.setpoint': { min: 16, max: 26, fallback: 20 } },
    scada: { broker: 'main', json: {} },
  });
  const writes = async () => (await thermostat.writes()).flatMap(({ values }) => values);

  /** Leaves a lease on the setpoint. */
  async function expectControl(gridwarden) {
    await eventually(async () => {
      await scada.publish('plug/power', '42');
      expect(JSON.parse(gridwarden('points --json')).map(({ value }) => value)).toEqual([20.4, 21, 42]);
    });
    await eventually(() => expect(JSON.parse(scada.messages.at(-1).payload).values.temperature).toBe(20.4));
    expect(gridwarden('set lobby.setpoint 22')).toContain('confirmed');
    expect(() => gridwarden('set lobby.setpoint 35')).toThrow();
    expect(await writes()).toEqual([220]);
    await eventually(() => expect(gridwarden('history lobby.temperature')).toContain('20.4'));
  }
  return { siteText, writes, expectControl };
}
