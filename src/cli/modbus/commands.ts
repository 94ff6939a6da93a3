import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseNumber } from '../../core/point.ts';
import { duration, group, siteCommand } from '../declare.ts';

/** The commonest first, since a scan ends at the first that works. */
const ALL_BAUDS = [9600, 19_200, 38_400, 4800, 2400, 115_200, 57_600, 1200];
const ALL_PARITIES = ['none', 'even', 'odd'];

function whole(text: string): number {
  const number = /^0x[\da-f]+$/i.test(text.trim()) ? Number(text) : parseNumber(text);
  if (number === undefined || !Number.isInteger(number)) throw new InvalidArgumentError('Expected a whole number.');
  return number;
}

function words(text: string): string[] {
  return text.split(',').map((word) => word.trim().toLowerCase());
}

function bauds(text: string): number[] {
  return [...new Set(words(text).flatMap((word) => (word === 'all' ? ALL_BAUDS : whole(word))))];
}

function parities(text: string): string[] {
  return [...new Set(words(text).flatMap((word) => (word === 'all' ? ALL_PARITIES : word)))];
}

function unitIds(text: string): number[] {
  const ids = words(text).flatMap((range) => {
    const [, first, last = first] = /^(\d{1,3})(?: ?- ?(\d{1,3}))?$/.exec(range) ?? [];
    const length = Number(last) - Number(first) + 1;
    if (!(length > 0 && Number(last) <= 255))
      throw new InvalidArgumentError('Expected ids up to 255, such as 1-10,247.');
    return Array.from({ length }, (_, index) => Number(first) + index);
  });
  return [...new Set(ids)];
}

function onBus(command: Command): Command {
  return command
    .option('--tcp <host:port>', 'a Modbus TCP device or gateway')
    .option('--rtu-over-tcp <host:port>', 'a converter that passes RTU frames as they are')
    .option('--serial <path>', 'a serial port');
}

function onLine(command: Command, several: string): Command {
  return onBus(command)
    .option('--baud <rate>', `the baud rate${several} (default: the site file's, then 9600)`, bauds)
    .option('--parity <parity>', `none, even or odd${several} (default: the site file's, then none)`, parities)
    .option('--stop-bits <count>', '1 or 2 (default: 2 with no parity, otherwise 1)', whole)
    .option('--timeout <duration>', 'the wait for each reply, up to 5s', duration);
}

export function addModbusCommands(program: Command): void {
  const modbus = group(program, 'modbus', 'find, read and watch Modbus devices', 'modbus scan --tcp 192.0.2.10:502');
  const scan = siteCommand(
    modbus,
    'scan [device]',
    'find the units on a bus, and print entries for the site file',
    'modbus scan --serial /dev/ttyUSB0 --baud 9600,19200 --parity all',
  );
  onLine(scan, '; a list, or all')
    .option('--units <ids>', 'such as 1-247 (default: the likely ones, then the rest if none answers)', unitIds)
    .action(async (device, options) => (await import('./scan.ts')).scan(device, options));

  const read = siteCommand(
    modbus,
    'read [device]',
    'show raw registers beside every type and byte order',
    'modbus read --tcp 192.0.2.10:502 --unit 1 --table input --address 0 --count 4',
  );
  onLine(read, '')
    .option('--unit <id>', "the unit id (default: the device's, then 1)", whole)
    .addOption(new Option('--table <table>', 'holding unless given').choices(['coil', 'discrete', 'input', 'holding']))
    .requiredOption('--address <address>', "the zero-based wire address: a manual's 40001 is 0", whole)
    .option('--count <count>', 'how many registers or bits (default: 2)', whole)
    .action(async (device, options) => (await import('./read.ts')).read(device, options));

  onBus(siteCommand(modbus, 'trace [device]', 'show decoded frames as they come', 'modbus trace meter --for 1m'))
    .option('--for <duration>', 'stop after this long (default: at Ctrl-C)', duration)
    .action(async (device, options) => (await import('./trace.ts')).trace(device, options));
}
