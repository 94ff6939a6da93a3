import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PYTHON_PEERS } from '../../scripts/python-peers.ts';
import { needProgram } from './needs.ts';
import { freePort } from './ports.ts';
import { startSerialLine } from './serial-line.ts';

/**
 * A pymodbus server on a free loopback port or a socat pair, which ends with the test. `units` gives runs of 16-bit
 * words or bits by their first address:
 * `{ 3: { input: { 2: 204 }, holding: { 33: [210, 0] }, coil: { 0: [true] } } }`.
 * Any other register raises exception 2, and any other unit stays silent. Registers and requests outlast a restart.
 * `way` is `tcp`, `rtu_over_tcp` or `serial`, and `connection` in the result holds that key of a device's entry.
 */
export async function startPymodbus(context, units, way = 'tcp') {
  const python = needProgram(context, 'python3');
  if (!existsSync(PYTHON_PEERS)) context.skip('pymodbus is not installed; `npm test` needs pip or venv to install it');
  const port = await freePort();
  const line = way === 'serial' ? await startSerialLine(context) : undefined;
  const child = spawn(
    python,
    [join(import.meta.dirname, 'pymodbus_server.py'), way, line?.farEnd ?? port, JSON.stringify(units)],
    {
      env: { ...process.env, PYTHONPATH: PYTHON_PEERS },
    },
  );
  context.onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  const keep = (text) => {
    log += text;
  };
  child.stderr.on('data', keep);
  child.stdin.on('error', keep);
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function call(...request) {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await answers.next();
    const { result, error } = done ? { error: `it ended: ${log}` } : JSON.parse(value);
    if (error) throw new Error(`pymodbus: ${error}`);
    return result;
  }

  await call('start');
  return {
    port,
    connection: { [way]: line ? { path: line.path } : `127.0.0.1:${port}` },
    tcp: `127.0.0.1:${port}`,
    get: (unit, table, address, count = 1) => call('get', unit, table, address, count),
    set: (unit, table, address, values) => call('set', unit, table, address, [values].flat()),
    /** `{ unit, function, address, values }` for each write that came over the wire. */
    writes: async () => (await call('requests')).filter((request) => 'values' in request),
    /** `{ unit, function, address, count }` for each read that came over the wire. */
    reads: async () => (await call('requests')).filter((request) => 'count' in request),
    stop: () => call('stop').then(line?.unplug),
    async start() {
      await line?.plug();
      await call('start');
    },
  };
}
