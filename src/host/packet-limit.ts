import { Transform } from 'node:stream';

/** A type byte, and a length of up to four bytes. */
const MAX_HEADER_BYTES = 5;

/**
 * Cuts each packet in a stream of MQTT to `maxBytes`. The library would gather all of one, up to 256 MiB, and MQTT 3.1.1
 * cannot ask the broker for less. Hanging up instead would let one retained message keep every device off the air.
 */
export function limitPackets(maxBytes: number): Transform {
  let header: number[] = [];
  let toPass = 0;
  let toSkip = 0;
  return new Transform({
    transform(chunk: Buffer, _, done) {
      if (header.length + toPass + toSkip === 0 && holdsShortPackets(chunk, maxBytes)) return done(null, chunk);
      const kept: Buffer[] = [];
      for (let at = 0; at < chunk.length; ) {
        const passed = Math.min(toPass, chunk.length - at);
        const skipped = Math.min(toSkip, chunk.length - at - passed);
        if (passed > 0) kept.push(chunk.subarray(at, at + passed));
        toPass -= passed;
        toSkip -= skipped;
        at += passed + skipped;
        if (at === chunk.length) break;

        const byte = chunk.readUInt8(at++);
        header.push(byte);
        if (header.length === 1 || byte & 0x80) {
          if (header.length === MAX_HEADER_BYTES) return done(new Error('what it sends is not MQTT'));
          continue;
        }
        const length = header.slice(1).reduceRight((sum, digit) => sum * 128 + (digit & 0x7f), 0);
        toPass = Math.min(length, maxBytes);
        toSkip = length - toPass;
        kept.push(Buffer.from([...header.slice(0, 1), ...lengthBytes(toPass)]));
        header = [];
      }
      done(null, kept.length > 0 ? Buffer.concat(kept) : undefined);
    },
  });
}

/** Whole ones and nothing else, each with a length of one byte, as acknowledgements are. */
function holdsShortPackets(chunk: Buffer, maxBytes: number): boolean {
  let at = 0;
  while (at + 1 < chunk.length && (chunk[at + 1] as number) <= Math.min(0x7f, maxBytes))
    at += 2 + (chunk[at + 1] as number);
  return at === chunk.length;
}

function lengthBytes(length: number): number[] {
  return length < 128 ? [length] : [(length % 128) | 0x80, ...lengthBytes(length >> 7)];
}
