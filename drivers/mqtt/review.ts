import type { Problem } from '../../src/core/suggest.ts';
import { type DeviceSettings, topicsOf } from './settings.ts';

/** Commands that would get round another point's limits, or pass for another device's report. */
export function commandClashes(devices: ReadonlyMap<string, DeviceSettings>): Problem[] {
  const key = (...parts: unknown[]): string => JSON.stringify(parts);
  const readers = new Map(
    [...devices].flatMap(([id, device]) => topicsOf(device).map((topic) => [key(device.broker, topic), id] as const)),
  );
  const writers = new Map<string, string>();
  const problems: Problem[] = [];
  for (const [id, { broker, points }] of devices) {
    for (const [name, { command_topic, command_path }] of Object.entries(points)) {
      if (command_topic === undefined) continue;
      const path = [id, 'points', name, 'command_topic'];
      const reader = readers.get(key(broker, command_topic));
      if (reader !== undefined) {
        problems.push({ path, message: `${reader} reads ${command_topic}, and would take a command for a report` });
      }
      const writer = writers.get(key(broker, command_topic, command_path));
      if (writer === undefined) writers.set(key(broker, command_topic, command_path), `${id}.${name}`);
      else {
        const message = `${writer} sends the same command on ${command_topic}, so each would get round the other's limits`;
        problems.push({ path, message });
      }
    }
  }
  return problems;
}
