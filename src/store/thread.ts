// The store thread: the only writer of the database, so that a slow disk never blocks the control cycle.
import { parentPort, workerData } from 'node:worker_threads';
import { Failure, messageOf } from '../core/errors.ts';
import { describeFault } from './faults.ts';
import { type Condition, Keeper, type News } from './keeper.ts';

export type ThreadData = { dataDir: string; durable: boolean };
export type Method = 'read' | 'save' | 'saveRecord' | 'saveRecords' | 'flush' | 'retain';
export type Call = { id: number; method: Method; args: unknown[] } | 'close';
/** The reply with id 0 says whether the database has opened. */
export type Reply = { id: number; result?: unknown; error?: string; condition?: Condition };

const { dataDir, durable } = workerData as ThreadData;
const post = (message: Reply | News): void => parentPort?.postMessage(message);

try {
  const keeper = new Keeper(dataDir, durable, post);
  parentPort?.on('message', (call: Call) => {
    if (call === 'close') {
      keeper.close();
      parentPort?.close();
      return;
    }
    try {
      const result: unknown = Reflect.apply(keeper[call.method], keeper, call.args);
      post({ id: call.id, result, condition: keeper.condition });
    } catch (error) {
      post({ id: call.id, error: describeFault(error), condition: keeper.condition });
    }
  });
  post({ id: 0, condition: keeper.condition });
} catch (error) {
  post({ id: 0, error: error instanceof Failure ? error.message : `cannot use ${dataDir}: ${messageOf(error)}` });
}
