// Sparkplug B's wire format, as far as an edge node with plain values needs it. Other fields are skipped when read.
import protobuf from 'protobufjs';
import type { Value } from '../../core/point.ts';

const PAYLOAD = protobuf
  .parse(`syntax = "proto2";
    message Payload { optional uint64 timestamp = 1; repeated Metric metrics = 2; optional uint64 seq = 3; }
    message Metric {
      optional string name = 1; optional uint64 alias = 2; optional uint64 timestamp = 3; optional uint32 datatype = 4;
      optional bool isHistorical = 5; optional bool isNull = 7; optional Properties properties = 9;
      oneof field {
        uint32 int = 10; uint64 long = 11; float float = 12; double double = 13; bool boolean = 14; string string = 15;
      }
    }
    message Properties { repeated string keys = 1; repeated Property values = 2; }
    message Property { optional uint32 type = 1; optional uint32 int = 3; optional string string = 8; }`)
  .root.lookupType('Payload');

/** Hosts disagree on how a negative integer of 8 or 16 bits is sent, so every number of a point is a Double. */
export const DATATYPES = { Int32: 3, Int64: 4, Double: 10, Boolean: 11, String: 12, DateTime: 13 } as const;
export type Datatype = keyof typeof DATATYPES;
const FIELDS = {
  Int32: 'int',
  Int64: 'long',
  Double: 'double',
  Boolean: 'boolean',
  String: 'string',
  DateTime: 'long',
} as const;
/** By datatype: Int8 to Int64, and then UInt8 to UInt64. */
const INTEGER_BITS = [undefined, 8, 16, 32, 64, 8, 16, 32, 64];

export type Properties = { keys: string[]; values: { type: number; int?: number; string?: string }[] };

export type Metric = {
  name?: string;
  alias?: number;
  timestamp: number;
  datatype?: number;
  isHistorical?: boolean;
  isNull?: boolean;
  properties?: Properties;
} & { [field in (typeof FIELDS)[Datatype]]?: Value };

/** A metric of a command. Its `value` is undefined where it has none that is sure to be read as it was meant. */
export type Order = { name?: string; alias?: number; value?: Value };

type Received = {
  name?: string;
  alias?: string;
  datatype?: number;
  isNull?: boolean;
  isHistorical?: boolean;
  int?: number;
  long?: string;
  float?: number;
  double?: number;
  boolean?: boolean;
  string?: string;
};

export function withValue(metric: Metric, datatype: Datatype, value: Value | null): Metric {
  if (value === null) metric.isNull = true;
  else metric[FIELDS[datatype]] = value;
  return metric;
}

export function encode(payload: { timestamp: number; seq?: number; metrics: Metric[] }): Buffer {
  return PAYLOAD.encode(payload).finish() as Buffer;
}

/** It throws where the bytes are no payload. */
export function decode(bytes: Buffer): { timestamp?: number; orders: Order[] } {
  const read: { timestamp?: string; metrics?: Received[] } = PAYLOAD.toObject(PAYLOAD.decode(bytes), { longs: String });
  const { timestamp, metrics = [] } = read;
  return {
    timestamp: timestamp === undefined ? undefined : Number(timestamp),
    orders: metrics.map((metric) => ({
      name: metric.name || undefined,
      alias: metric.alias === undefined ? undefined : Number(metric.alias),
      value: metric.isNull || metric.isHistorical ? undefined : plainValue(metric),
    })),
  };
}

function plainValue({ datatype = 0, int, long, float, double, boolean, string }: Received): Value | undefined {
  const whole = int ?? long;
  if (whole !== undefined) return integer(BigInt(whole), datatype, int === undefined ? 64 : 32);
  const number = float === undefined ? double : asTyped(float);
  return number === undefined || Number.isFinite(number) ? (number ?? boolean ?? string) : undefined;
}

/** Either field may hold any integer type, and a negative one may fill its own bits or all of the field's. */
function integer(raw: bigint, datatype: number, fieldBits: number): number | undefined {
  const bits = Math.min(INTEGER_BITS[datatype] ?? fieldBits, fieldBits);
  const [signed, unsigned] = [BigInt.asIntN(bits, raw), BigInt.asUintN(bits, raw)];
  const hasType = INTEGER_BITS[datatype] !== undefined;
  const value = hasType && datatype <= DATATYPES.Int64 ? signed : unsigned;
  const fits = raw === unsigned || BigInt.asIntN(fieldBits, raw) === value;
  return fits && (hasType || signed >= 0) && Number.isSafeInteger(Number(value)) ? Number(value) : undefined;
}

/** A Float of 21.1 would otherwise be 21.100000381, and over a maximum of 21.1. */
function asTyped(float: number): number {
  const short = Number(float.toPrecision(7));
  return Math.fround(short) === float ? short : float;
}
