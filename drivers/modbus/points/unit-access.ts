import type { DeviceSettings } from '../settings.ts';
import type { Bus, Lane } from '../wire/bus.ts';
import type { Reply, Request } from '../wire/client.ts';
import { READ_FUNCTIONS, type Table } from './layout.ts';
import type { Answer } from './learn.ts';
import type { Block } from './plan.ts';
import type { Read } from './replies.ts';

/** One device's way onto its bus. */
export type Unit = {
  /** One job, so that a silent unit costs one timeout. `starting` is called just before its first request leaves. */
  readBlocks<Point>(lane: Lane, blocks: Block<Point>[], starting: () => void): Promise<Answer<Point>[]>;
  reader(lane: Lane): Read;
  write(code: 5 | 6 | 15 | 16, address: number, data: Buffer, objection: () => string | undefined): Promise<Reply>;
  isClosed(): boolean;
};

export function unitOn(bus: Bus, { unit_id: unit, timeout: timeoutMs }: DeviceSettings): Unit {
  const readOf = (table: Table, address: number, count: number): Request => ({
    unit,
    function: READ_FUNCTIONS[table],
    address,
    count,
  });

  async function send(lane: Lane, request: Request, starting: () => string | undefined): Promise<Reply> {
    const [reply] = await bus.run(lane, { requests: [request], timeoutMs, starting });
    return reply as Reply;
  }

  return {
    async readBlocks(lane, blocks, starting) {
      if (blocks.length === 0) return [];
      const requests = blocks.map(({ table, address, count }) => readOf(table, address, count));
      const replies = await bus.run(lane, { requests, timeoutMs, starting: () => void starting() });
      return blocks.map((block, index) => ({ block, reply: replies[index] as Reply }));
    },
    reader: (lane) => (table, address, count) => send(lane, readOf(table, address, count), () => undefined),
    write: (code, address, data, objection) => send('write', { unit, function: code, address, data }, objection),
    isClosed: () => bus.isClosed(),
  };
}
