import type { Command } from 'commander';
import { duration, group, siteCommand } from '../declare.ts';

const BROKER_HELP = 'a broker in the site file (default: the only one)';

export function addMqttCommands(program: Command): void {
  const mqtt = group(program, 'mqtt', 'find and watch MQTT devices', 'mqtt scan');
  siteCommand(mqtt, 'scan', "find a broker's devices, and print them for the site file", 'mqtt scan --for 1m')
    .option('--broker <name>', BROKER_HELP)
    .option('--for <duration>', 'how long to listen', duration, '10s')
    .action(async (options) => (await import('./scan.ts')).scan(options));
  siteCommand(
    mqtt,
    'trace [device-or-filter]',
    'show payloads as they come, and what the points make of them',
    "mqtt trace 'tele/+/SENSOR' --for 5m",
  )
    .option('--broker <name>', BROKER_HELP)
    .option('--for <duration>', 'stop after this long (default: at Ctrl-C)', duration)
    .action(async (target, options) => (await import('./trace.ts')).trace(target, options));
}
