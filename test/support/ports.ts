import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below the ports that the kernel hands out by itself. */
const RANGE = [12_000, 32_768];

/**
 * A loopback port that no other test gets while this process lives, even when nothing listens on it. Else a client
 * that waits for its own server to come back could reach another test's. A UDP socket of that number is the claim.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(...RANGE);
    const claim = createSocket('udp4').bind(port, '127.0.0.1').unref();
    try {
      await once(claim, 'listening');
      const server = createServer().listen(port, '127.0.0.1');
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      claim.close();
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
}
