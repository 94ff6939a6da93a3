import type { Clock } from '../../src/core/clock.ts';
import { serveMqtt } from './broker.ts';
import { serveModbus } from './modbus-server.ts';
import { ThermalModel } from './thermal-model.ts';

const UPDATE_EVERY_MS = 500;

export type SimulatedBuilding = {
  modbusPort: number;
  mqttPort: number;
  model: ThermalModel;
  /** Brings it up to the clock's time, as it does by itself twice a second unless it is `stepped`. */
  update(): void;
  close(): void;
};

/** The thermal model behind a real Modbus TCP server and a real MQTT broker, on free loopback ports. */
export async function startBuilding(clock: Clock, stepped = false): Promise<SimulatedBuilding> {
  const model = new ThermalModel(clock.now().wall);
  const [modbus, mqtt] = [await serveModbus(model), await serveMqtt(model.rooms.lab)];
  function update(): void {
    model.advanceTo(clock.now().wall);
    mqtt.report();
  }
  const timer = stepped ? undefined : setInterval(update, UPDATE_EVERY_MS);
  return {
    modbusPort: modbus.port,
    mqttPort: mqtt.port,
    model,
    update,
    close() {
      clearInterval(timer);
      modbus.close();
      mqtt.close();
    },
  };
}
