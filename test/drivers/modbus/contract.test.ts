import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { startPymodbus } from '../../support/pymodbus.ts';
import { driverSuite } from '../suite.ts';

for (const way of ['tcp', 'rtu_over_tcp', 'serial']) {
  driverSuite(`modbus by ${way}`, modbusDriver, async (context) => {
    const server = await startPymodbus(context, { 3: { input: { 2: 0 }, holding: { 33: 210 } } }, way);
    const points = {
      temperature: { table: 'input', address: 2, type: 'int16', scale: 0.1, invalid: [0x8000] },
      setpoint: { table: 'holding', address: 33, type: 'int16', scale: 0.1, writable: true },
    };
    return {
      ...server,
      entry: { ...server.connection, unit_id: 3, timeout: '10s', quiet_period: '50ms', points },
      place: server.connection.serial?.path ?? server.tcp,
      report: (temperature) => server.set(3, 'input', 2, Math.round(temperature * 10)),
      reportNothing: () => server.set(3, 'input', 2, 0x8000),
      writes: async () => (await server.writes()).map(({ values }) => values[0] / 10),
    };
  });
}
