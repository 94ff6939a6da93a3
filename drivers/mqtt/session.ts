import type { Broker, Device, DeviceContext } from '../../src/core/driver.ts';
import { connectBroker, disconnectBroker } from '../../src/host/broker.ts';
import { type MqttDevice, mqttDevice } from './device.ts';
import type { DeviceSettings } from './settings.ts';

export type Session = { add(settings: DeviceSettings, context: DeviceContext): Device };

/** The devices on one broker, which share one client. It ends with the last of them. */
export function openSession(broker: Broker, onEnd: () => void): Session {
  const devices = new Set<MqttDevice>();
  const devicesByTopic = new Map<string, Set<MqttDevice>>();
  const client = connectBroker(broker, {
    onUp() {
      for (const device of devices) subscribe(device);
    },
    onDown(cause) {
      for (const device of devices) device.down(cause);
    },
  });
  client.on('message', (topic, payload, { retain }) => {
    // What was still being parsed when the connection ended would undo the report of that.
    if (!client.connected) return;
    for (const device of devicesByTopic.get(topic) ?? []) device.receive(topic, payload, retain);
  });

  /** At QoS 1 the broker would keep a command for a device that is away, and deliver it long after its lease. */
  function publish(topic: string, payload: string): void {
    client.publish(topic, payload, { qos: 0, retain: false });
  }

  /** Topic by topic, so that the message can name the one that the broker refuses. */
  function subscribe(device: MqttDevice): void {
    const left = new Set(device.topics);
    for (const topic of device.topics) {
      client.subscribe(topic, { qos: 0 }, (error) => {
        if (!client.connected || !devices.has(device)) return;
        if (error) device.down(`the broker did not grant a subscription to ${topic} (${error.message})`);
        else if (left.delete(topic) && left.size === 0) device.up();
      });
    }
  }

  async function remove(device: MqttDevice): Promise<void> {
    if (!devices.delete(device)) return;
    device.cutOff('the driver was closed');
    for (const topic of device.topics) {
      const readers = devicesByTopic.get(topic);
      readers?.delete(device);
      if (readers?.size !== 0) continue;
      devicesByTopic.delete(topic);
      if (client.connected && devices.size > 0) client.unsubscribe(topic, () => undefined);
    }
    if (devices.size > 0) return;
    onEnd();
    await disconnectBroker(client);
  }

  function add(settings: DeviceSettings, context: DeviceContext): Device {
    const device = mqttDevice(settings, publish, context);
    devices.add(device);
    for (const topic of device.topics) devicesByTopic.set(topic, (devicesByTopic.get(topic) ?? new Set()).add(device));
    if (client.connected) subscribe(device);
    return { polls: [], writer: { write: device.write }, stats: device.stats, close: () => remove(device) };
  }

  return { add };
}
