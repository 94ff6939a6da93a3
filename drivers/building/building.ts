import type { Clock } from '../../src/core/clock.ts';
import { serveMqtt } from './broker.ts';
import { serveModbus } from './modbus-server.ts';
import { ThermalModel } from './thermal-model.ts';

const UPDATE_EVERY_MS = 500;

export type SimulatedBuilding = { modbusPort: number; mqttPort: number; close(): void };

/** The thermal model behind a real Modbus TCP server and a real MQTT broker, on free loopback ports. */
export async function startBuilding(clock: Clock): Promise<SimulatedBuilding> {
  const model = new ThermalModel(clock.now().wall);
  const [modbus, mqtt] = [await serveModbus(model), await serveMqtt(model.rooms.lab)];
  const timer = setInterval(() => {
    model.advanceTo(clock.now().wall);
    mqtt.report();
  }, UPDATE_EVERY_MS);
  return {
    modbusPort: modbus.port,
    mqttPort: mqtt.port,
    close() {
      clearInterval(timer);
      modbus.close();
      mqtt.close();
    },
  };
}
