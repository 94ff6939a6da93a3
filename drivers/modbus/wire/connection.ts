import { isIPv6 } from 'node:net';
import { isAbsolute, normalize } from 'node:path';
import { z } from 'zod';
import { durationWithin, type Endpoint, endpoint } from '../../../src/core/schema.ts';
import { wholeNumber } from '../points/point-settings.ts';

export const PARITIES = ['none', 'even', 'odd'] as const;
export type Parity = (typeof PARITIES)[number];

export const baudRate = wholeNumber(300, 1_000_000);
export const serialPath = z
  .string()
  .refine(isAbsolute, 'expected a full path, such as /dev/ttyUSB0')
  .overwrite(normalize);

const host = endpoint.refine(({ port }) => port !== 0, 'port 0 cannot be connected to; Modbus TCP is usually on 502');

const serialLine = z
  .strictObject({
    path: serialPath.describe("the port's full path; one under /dev/serial/by-id outlasts a replug"),
    baud: baudRate.default(9600).describe("the line's speed; there are always eight data bits"),
    parity: z.enum(PARITIES).default('none').describe("the line's parity"),
    stop_bits: z
      .literal([1, 2], { error: 'expected 1 or 2' })
      .optional()
      .describe('by default 2 with no parity, and otherwise 1'),
  })
  .transform((line) => ({ ...line, stop_bits: line.stop_bits ?? usualStopBits(line.parity) }));
export type SerialLine = z.output<typeof serialLine>;

/** The keys of a device that say how to reach it. */
export const connectionKeys = {
  tcp: host
    .optional()
    .describe('`host:port` of a Modbus TCP device or gateway; a device has one of `tcp`, `rtu_over_tcp` and `serial`'),
  rtu_over_tcp: host.optional().describe('`host:port` of a converter that passes RTU frames as they are'),
  serial: serialLine.optional().describe('a serial port'),
  unit_id: wholeNumber(0, 255)
    .default(1)
    .describe('on RTU, 0 is a broadcast and is refused; a TCP gateway may broadcast it too'),
  timeout: durationWithin('10ms', '30s').prefault('1s').describe('the wait for a connection, and for each reply'),
  pause: durationWithin('0s', '5s')
    .optional()
    .describe('the least silence on the bus before each request to this unit'),
  quiet_period: durationWithin('10ms', '30s')
    .optional()
    .describe(
      'how long the unit is not asked after a failure, so that a late reply is dropped; by default `timeout` on RTU, and none on TCP',
    ),
};
export type ConnectionSettings = z.output<z.ZodObject<typeof connectionKeys>>;

const WAYS = ['tcp', 'rtu_over_tcp', 'serial'] as const;

/** What is wrong between the keys, each with the key at fault. */
export function connectionProblems(settings: ConnectionSettings): [key: keyof ConnectionSettings, message: string][] {
  const [way, second] = WAYS.filter((key) => settings[key] !== undefined);
  if (way === undefined) return [['tcp', 'a Modbus device needs one of tcp, rtu_over_tcp and serial']];
  if (second !== undefined) return [[second, `a device is reached in one way, and this one has ${way} already`]];
  if (way !== 'tcp' && settings.unit_id === 0) {
    return [['unit_id', 'on RTU, 0 is the broadcast address: every unit would take its writes, and none would answer']];
  }
  return [];
}

/** The specification keeps a character at eleven bits, so a second stop bit stands in for a missing parity bit. */
export function usualStopBits(parity: Parity): 1 | 2 {
  return parity === 'none' ? 2 : 1;
}

export function hostName({ host, port }: Endpoint): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}
