import type { Driver } from '../src/core/driver.ts';
import { feederDriver } from './feeder/driver.ts';
import { gatewayDriver } from './gateway/driver.ts';
import { marketDriver } from './market/driver.ts';
import { modbusDriver } from './modbus/driver.ts';
import { mqttDriver } from './mqtt/driver.ts';

/** By the name that a device gives as its `driver`. */
export const drivers: Record<string, Driver> = {
  modbus: modbusDriver,
  mqtt: mqttDriver,
  feeder: feederDriver,
  gateway: gatewayDriver,
  market: marketDriver,
};
