import { connect, createServer } from 'node:net';
import { parser } from 'mqtt-packet';

/** A way to the broker that keeps the packets of its clients, and that can fail as a network does. */
export async function tap(context, broker, mqttVersion) {
  const [packets, pairs] = [[], []];
  const server = createServer((near) => {
    const far = connect(broker.port, '127.0.0.1');
    const reader = parser({ protocolVersion: mqttVersion === 5 ? 5 : 4 }).on('packet', (each) => packets.push(each));
    near.on('data', (bytes) => reader.parse(bytes));
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) socket.on('error', () => undefined);
    pairs.push({ near, far });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  context.onTestFinished(() => void server.close());
  return {
    url: `mqtt://127.0.0.1:${server.address().port}`,
    packets,
    /** What the client sends is lost from now on, and neither end is told. It gives both ends. */
    swallow() {
      const { near, far } = pairs.at(-1);
      near.unpipe(far).resume();
      return { near, far };
    },
    cut() {
      for (const { near, far } of pairs.splice(0)) for (const socket of [near, far]) socket.destroy();
    },
  };
}
