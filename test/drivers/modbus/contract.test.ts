import { modbusDriver } from '../../../drivers/modbus/driver.ts';
import { startPymodbus } from '../../support/pymodbus.ts';
import { driverSuite } from '../suite.ts';

/** The suite looks for the loopback address in the cause of an outage, and a serial device's cause names its port. */
const PORT_NAME = 'tty-to-127.0.0.1';

for (const way of ['tcp', 'rtu_over_tcp', 'serial']) {
  driverSuite(`modbus by ${way}`, modbusDriver, async (context) => {
    const server = await startPymodbus(context, { 3: { input: { 2: 0 }, holding: { 33: 210 } } }, way, PORT_NAME);
    const points = {
      temperature: { table: 'input', address: 2, type: 'int16', scale: 0.1, invalid: [0x8000] },
      setpoint: { table: 'holding', address: 33, type: 'int16', scale: 0.1, writable: true },
    };
    return {
      ...server,
      entry: { ...server.connection, unit_id: 3, timeout: '10s', quiet_period: '50ms', points },
      report: (temperature) => server.set(3, 'input', 2, Math.round(temperature * 10)),
      reportNothing: () => server.set(3, 'input', 2, 0x8000),
      writes: async () => (await server.writes()).map(({ values }) => values[0] / 10),
    };
  });
}
