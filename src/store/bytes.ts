// Whole numbers as varints: seven bits to a byte, the lowest first. All is arithmetic, since bit operators stop at 32 bits.

const MAX_VARINT_BYTES = 8;

/** Makes a small negative number a small positive one. */
export function zigzag(integer: number): number {
  return integer >= 0 ? 2 * integer : -2 * integer - 1;
}

export function unzigzag(natural: number): number {
  const half = Math.floor(natural / 2);
  return 2 * half === natural ? half : -half - 1;
}

/** It grows as it needs to. To use it again, set `length` to 0. */
export class ByteWriter {
  length = 0;
  #bytes = Buffer.allocUnsafeSlow(256);

  /** A view, which the next write may spoil. */
  get written(): Buffer {
    return this.#bytes.subarray(0, this.length);
  }

  varint(natural: number): void {
    const bytes = this.#room(MAX_VARINT_BYTES);
    let rest = natural;
    while (rest >= 128) {
      const higher = Math.floor(rest / 128);
      bytes[this.length++] = 128 + (rest - 128 * higher);
      rest = higher;
    }
    bytes[this.length++] = rest;
  }

  double(value: number): void {
    this.length = this.#room(8).writeDoubleLE(value, this.length);
  }

  text(text: string): void {
    const size = Buffer.byteLength(text);
    this.varint(size);
    this.length += this.#room(size).write(text, this.length);
  }

  #room(size: number): Buffer {
    if (this.length + size <= this.#bytes.length) return this.#bytes;
    const larger = Buffer.allocUnsafeSlow(Math.ceil(1.5 * (this.length + size)));
    this.#bytes.copy(larger, 0, 0, this.length);
    this.#bytes = larger;
    return larger;
  }
}

export class ByteReader {
  at: number;
  readonly #bytes: Buffer;

  constructor(bytes: Buffer, at = 0) {
    this.#bytes = bytes;
    this.at = at;
  }

  varint(): number {
    let natural = 0;
    for (let weight = 1, byte = 128; byte >= 128; weight *= 128) {
      byte = this.#bytes[this.at++] ?? 0;
      natural += (byte & 127) * weight;
    }
    return natural;
  }

  double(): number {
    this.at += 8;
    return this.#bytes.readDoubleLE(this.at - 8);
  }

  text(): string {
    const size = this.varint();
    this.at += size;
    return this.#bytes.toString('utf8', this.at - size, this.at);
  }
}
