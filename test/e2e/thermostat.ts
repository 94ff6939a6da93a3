import { expect } from 'vitest';
import { eventually, siteOnDisk } from '../support/cli.ts';
import { startPymodbus } from '../support/pymodbus.ts';

export const SETPOINT = 'lobby.setpoint';

/** A thermostat on pymodbus at 18.4 °C and set to 19, and the part of a site file that controls it. */
export async function startThermostat(context, limit = {}) {
  const server = await startPymodbus(context, { 3: { input: { 2: 184 }, holding: { 33: 190 } } });
  const points = {
    temperature: { table: 'input', address: 2, type: 'int16', scale: 0.1, unit: 'degC' },
    setpoint: { table: 'holding', address: 33, type: 'int16', scale: 0.1, unit: 'degC', writable: true },
  };
  return {
    server,
    written: async () => (await server.writes()).map(({ values }) => values[0]),
    document: {
      mode: 'live',
      devices: {
        lobby: {
          driver: 'modbus',
          tcp: server.tcp,
          unit_id: 3,
          every: '200ms',
          timeout: '5s',
          points: withAge(points),
        },
      },
      limits: { [SETPOINT]: { min: 16, max: 26, fallback: 18, requires: ['lobby.temperature'], ...limit } },
    },
  };
}

/** A busy test machine must not make a reading stale. */
function withAge(points) {
  return Object.fromEntries(Object.entries(points).map(([name, point]) => [name, { ...point, max_age: '1m' }]));
}

/** The thermostat under a running daemon. `more` holds further site-file keys. */
export async function running(context, limit = {}, more = {}) {
  const thermostat = await startThermostat(context, limit);
  const site = siteOnDisk(context, { ...thermostat.document, ...more });
  const daemon = await site.run();
  await eventually(() => expect(daemon.stderr).toContain('lobby: up'));
  return { thermostat, site, daemon };
}
