// The store thread: the only writer of the database, so that a slow disk never blocks the control cycle.
import { parentPort, workerData } from 'node:worker_threads';
import { Failure, messageOf } from '../core/errors.ts';
import { openForWriting, type Tables } from './database.ts';

export type ThreadData = { dataDir: string; durable: boolean };
export type Call = { id: number; method: keyof Tables; args: unknown[] } | 'close';
/** The reply with id 0 says whether the database has opened. */
export type Reply = { id: number; result?: unknown; error?: string };

const { dataDir, durable } = workerData as ThreadData;
const reply = (message: Reply): void => parentPort?.postMessage(message);

try {
  const { db, tables, close } = openForWriting(dataDir, durable);
  const run = db.transaction((method: keyof Tables, args: unknown[]) => Reflect.apply(tables[method], tables, args));
  parentPort?.on('message', (call: Call) => {
    if (call === 'close') {
      close();
      parentPort?.close();
      return;
    }
    try {
      reply({ id: call.id, result: run(call.method, call.args) });
    } catch (error) {
      reply({ id: call.id, error: messageOf(error) });
    }
  });
  reply({ id: 0 });
} catch (error) {
  reply({ id: 0, error: error instanceof Failure ? error.message : `cannot use ${dataDir}: ${messageOf(error)}` });
}
