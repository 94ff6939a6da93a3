import type { MqttClient } from 'mqtt';
import { SECOND } from '../core/duration.ts';

const MAX_UNASKED = 500;

/**
 * Tells when messages of QoS 0 have reached the broker, which acknowledges none. A connection keeps its order, so the
 * answer to a ping vouches for all that went before it.
 */
export class Receipts {
  readonly #client: MqttClient;
  readonly #asked: (() => void)[][] = [];
  #unasked: (() => void)[] = [];
  #later: NodeJS.Timeout | undefined;
  #isHurried = false;

  constructor(client: MqttClient) {
    this.#client = client;
    // The keepalive's own pings count too.
    client.on('packetsend', ({ cmd }) => {
      if (cmd !== 'pingreq') return;
      clearTimeout(this.#later);
      this.#asked.push(this.#unasked);
      [this.#unasked, this.#later] = [[], undefined];
    });
    client.on('packetreceive', ({ cmd }) => {
      if (cmd === 'pingresp') for (const done of this.#asked.shift() ?? []) done();
    });
  }

  /** Call it after the message is written. One ping serves a second's worth. */
  expect(done: () => void): void {
    if (this.#unasked.push(done) >= MAX_UNASKED) this.hurry();
    this.#later ??= setTimeout(() => this.#ask(), SECOND).unref();
  }

  hurry(): void {
    if (this.#isHurried) return;
    this.#isHurried = true;
    setImmediate(() => {
      this.#isHurried = false;
      this.#ask();
    });
  }

  #ask(): void {
    if (this.#unasked.length > 0 && this.#client.connected && !this.#client.disconnecting) this.#client.sendPing();
  }
}
