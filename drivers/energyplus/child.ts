// The process that holds EnergyPlus. The library keeps the thread for the whole run, so all I/O here is synchronous.
import { readSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import koffi from 'koffi';
import { messageOf } from '../../src/core/errors.ts';
import { loadApi } from './api.ts';
import { type Exchange, openExchange, requestVariables } from './exchange.ts';
import { type Command, PIPE_FD, type Reply, type Start } from './protocol.ts';

const PR_SET_PDEATHSIG = 1;
const NEWLINE = 0x0a;
const chunk = Buffer.alloc(4096);

function send(reply: Reply): void {
  writeFileSync(PIPE_FD, `${JSON.stringify(reply)}\n`);
}

/** The parent waits for the answer to each line, so a read never holds the start of another. */
function receive<Line>(): Line {
  let line = Buffer.alloc(0);
  while (line.at(-1) !== NEWLINE) {
    const length = readSync(PIPE_FD, chunk);
    if (length === 0) throw new Error('the parent has gone');
    line = Buffer.concat([line, chunk.subarray(0, length)]);
  }
  return JSON.parse(line.toString());
}

/** An ordinary exit from within a callback would run EnergyPlus's destructors under its own feet. */
function orDie(work: () => void): void {
  try {
    work();
  } catch (error) {
    try {
      send({ type: 'error', message: messageOf(error) });
    } finally {
      process.kill(process.pid, 'SIGKILL');
    }
  }
}

/** Carries out the parent's writes, and returns how many steps it then asks for. */
function serve(exchange: Exchange): number {
  for (;;) {
    const command = receive<Command>();
    if (command.type === 'step') return command.count;
    send({
      type: 'held',
      values: command.overrides.map(({ zone, setpoint, value }) => exchange.set(zone, setpoint, value)),
    });
  }
}

orDie(() => {
  // A closed pipe shows only at the next step, and sizing a large model takes minutes.
  if (process.platform === 'linux') {
    koffi.load('libc.so.6').func('int prctl(int, unsigned long)')(PR_SET_PDEATHSIG, constants.signals.SIGKILL);
  }
  const { library, home, args, zones } = receive<Start>();
  const api = loadApi(library, home);
  send({ type: 'version', version: api.version() });
  requestVariables(api, zones);
  let exchange: Exchange | undefined;
  const opened = (): Exchange => (exchange ??= openExchange(api, zones));
  let owed = 1;
  function afterStep(): void {
    send({ type: 'frame', frame: opened().frame() });
    if (--owed === 0) owed = serve(opened());
  }
  const status = api.run(args, {
    afterSystemStep: () => orDie(() => opened().gather()),
    afterStep: () => orDie(afterStep),
  });
  send({ type: 'end', status });
});
