import type { Broker, Device, DriverContext, OpenDevices } from '../../src/core/driver.ts';
import { connectBroker, disconnectBroker } from '../../src/host/broker.ts';
import { type MqttDevice, mqttDevice } from './device.ts';
import type { DeviceSettings } from './settings.ts';

/** The devices on one broker, which share one client. */
export function openSession(broker: Broker, entries: [string, DeviceSettings][], context: DriverContext): OpenDevices {
  const devices = new Map(entries.map(([id, settings]) => [id, mqttDevice(id, settings, publish, context)]));
  const devicesByTopic = new Map<string, MqttDevice[]>();
  for (const device of devices.values()) {
    for (const topic of device.topics) devicesByTopic.set(topic, [...(devicesByTopic.get(topic) ?? []), device]);
  }
  const client = connectBroker(broker, {
    onUp: subscribe,
    onDown(cause) {
      for (const device of devices.values()) device.down(cause);
    },
  });
  client.on('message', (topic, payload, { retain }) => {
    if (client.disconnecting) return;
    for (const device of devicesByTopic.get(topic) ?? []) device.receive(topic, payload, retain);
  });

  /** At QoS 1 the broker would keep a command for a device that is away, and deliver it long after its lease. */
  function publish(topic: string, payload: string): void {
    client.publish(topic, payload, { qos: 0, retain: false });
  }

  /** Topic by topic, so that one that the broker refuses takes down only its own devices. */
  function subscribe(): void {
    const awaited = new Map([...devices.values()].map((device) => [device, new Set(device.topics)]));
    for (const [topic, readers] of devicesByTopic) {
      client.subscribe(topic, { qos: 0 }, (error) => {
        if (!client.connected || client.disconnecting) return;
        for (const device of readers) {
          const left = awaited.get(device);
          if (error) device.down(`the broker did not grant a subscription to ${topic} (${error.message})`);
          else if (left?.delete(topic) && left.size === 0) device.up();
        }
      });
    }
  }

  return {
    devices: new Map([...devices].map(([id, { write }]): [string, Device] => [id, { polls: [], writer: { write } }])),
    close() {
      for (const device of devices.values()) device.cutOff('the driver was closed');
      return disconnectBroker(client);
    },
  };
}
