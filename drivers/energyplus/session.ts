import { type ChildProcess, spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Failure, InvalidInput } from '../../src/core/errors.ts';
import { siblingModule } from '../../src/core/sibling.ts';
import { fatalCauses } from './causes.ts';
import { dayOfStep, formatDay } from './period.ts';
import type { Prepared } from './prepare.ts';
import { type Command, type Frame, type Override, PIPE_FD, type Reply, type Start } from './protocol.ts';
import type { Setpoint, Zone } from './zones.ts';

const STDERR_KEPT = 600;
/** The frames that may wait to be read. */
const STEPS_AHEAD = 500;

/** One run of EnergyPlus, which stands still between timesteps until it is told to go on. */
export class Session {
  readonly zones: Zone[];
  /** As the library reports it, once the first step has run. */
  version = '';
  /** The last finished timestep. */
  frame: Frame | undefined;
  /** Called with each frame, before `step` returns it. */
  onFrame: ((frame: Frame) => void) | undefined;
  /** Called with each setpoint that EnergyPlus has taken. */
  onSet: ((zone: number, setpoint: Setpoint, value: number) => void) | undefined;
  readonly #prepared: Prepared;
  readonly #child: ChildProcess;
  readonly #pipe: Duplex;
  readonly #replies: AsyncIterator<string>;
  readonly #ended: Promise<string>;
  #turn: Promise<unknown> = Promise.resolve();
  #batch: { overrides: Override[]; reply: Promise<Reply> } | undefined;
  #failure: Failure | undefined;
  #steps = 0;
  #stepsAsked = 0;
  #stepsAtOnce = 1;
  #stderr = '';

  private constructor(prepared: Prepared, child: ChildProcess) {
    this.zones = prepared.zones;
    this.#prepared = prepared;
    this.#child = child;
    this.#pipe = child.stdio[PIPE_FD] as Duplex;
    this.#replies = createInterface({ input: this.#pipe })[Symbol.asyncIterator]();
    // A broken pipe means that the child has ended, and its end gives the better cause.
    this.#pipe.on('error', () => {});
    child.stderr?.on('data', (text: Buffer) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    this.#ended = new Promise((done) => {
      child.on('error', (error) => done(`its process could not start: ${error.message}`));
      child.on('close', (code, signal) => done(`its process ended with ${signal ?? `status ${code}`}`));
    });
  }

  static start(prepared: Prepared): Session {
    const child = spawn(process.execPath, [siblingModule(import.meta.url, 'child')], {
      // A model names its schedule files relative to itself.
      cwd: dirname(prepared.model),
      // Ctrl-C is for the parent, which then ends the run in order.
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    });
    return new Session(prepared, child);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Runs one timestep. Undefined means that the whole period has run and EnergyPlus ended well; all else throws. */
  async step(): Promise<Frame | undefined> {
    const reply = await this.#ask(this.#steps < this.#stepsAsked ? undefined : this.#moreSteps());
    if (reply.type === 'frame') {
      // At the end of a cut-off weather file, EnergyPlus starts it again and carries on.
      const [due, used] = [dayOfStep(this.#prepared.period, this.#steps), formatDay(reply.frame.day)];
      if (used !== due) throw await this.#fail(`the weather file gave ${used} where ${due} was due`);
      this.#steps++;
      this.frame = reply.frame;
      this.onFrame?.(reply.frame);
      return reply.frame;
    }
    if (reply.type !== 'end' || reply.status !== 0) throw await this.#fail();
    // A run that was stopped from within returns 0 too.
    if (this.#steps !== this.#prepared.period.steps) throw await this.#fail('it did not run the period asked for');
    return undefined;
  }

  /** For a run that writes nothing more: EnergyPlus goes on ahead, and `step` gives its frames in order. */
  runAhead(): void {
    this.#stepsAtOnce = STEPS_AHEAD;
  }

  /** Overrides a setpoint from the next timestep on, and returns what EnergyPlus then holds. */
  async set(zone: number, setpoint: Setpoint, value: number): Promise<number> {
    if (this.#stepsAtOnce > 1) throw new Error('EnergyPlus runs ahead, so a write would come too late');
    // Waking the other process costs more than its work, so the zones that are written together share a line.
    this.#batch ??= { overrides: [], reply: nextTurn().then(() => this.#sendBatch()) };
    const index = this.#batch.overrides.push({ zone, setpoint, value }) - 1;
    const reply = await this.#batch.reply;
    const held = reply.type === 'held' ? reply.values[index] : undefined;
    if (held === undefined) throw await this.#fail();
    this.onSet?.(zone, setpoint, held);
    return held;
  }

  async close(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#ended;
  }

  #moreSteps(): Start | Command {
    const count = this.#steps === 0 ? 1 : this.#stepsAtOnce;
    this.#stepsAsked += count;
    return this.#steps === 0 ? this.#start() : { type: 'step', count };
  }

  #start(): Start {
    const { installation, weather, folder, idf } = this.#prepared;
    const args = ['-w', resolve(weather), '-d', resolve(folder), idf];
    return { ...installation, args, zones: this.zones };
  }

  #sendBatch(): Promise<Reply> {
    const overrides = this.#batch?.overrides ?? [];
    this.#batch = undefined;
    return this.#ask({ type: 'set', overrides });
  }

  /** The child takes one line at a time. With none, the reply is one that it owes already. */
  #ask(line: Start | Command | undefined): Promise<Reply> {
    const reply = this.#turn.then(() => {
      if (this.#failure) throw this.#failure;
      if (line) this.#pipe.write(`${JSON.stringify(line)}\n`);
      return this.#nextReply();
    });
    this.#turn = reply.catch(() => {});
    return reply;
  }

  async #nextReply(): Promise<Reply> {
    const line = await this.#replies.next().catch(() => undefined);
    if (!line || line.done) throw await this.#fail(`${await this.#ended}\n${this.#stderr}`);
    const reply: Reply = JSON.parse(line.value);
    if (reply.type === 'error') throw await this.#fail(reply.message);
    if (reply.type !== 'version') return reply;
    this.version = /\d+\.\d+\.\d+/.exec(reply.version)?.[0] ?? reply.version;
    return this.#nextReply();
  }

  /** With no `cause`, EnergyPlus itself gave up, and its report says why. */
  async #fail(cause?: string): Promise<Failure> {
    await this.close();
    const { folder, model, weather, period } = this.#prepared;
    const reported = fatalCauses(await readFile(join(folder, 'eplusout.err'), 'utf8').catch(() => ''));
    const ours = cause ?? (reported.length === 0 ? this.#stderr : '');
    const lines = [...ours.split('\n').filter((line) => line.trim() !== ''), ...reported];
    const what =
      this.#steps === 0
        ? `EnergyPlus could not run ${model} with ${weather}:`
        : `EnergyPlus stopped after ${this.#steps} of ${period.steps} steps, so there are no results:`;
    const refusedInput = this.#steps === 0 && (cause === undefined || reported.length > 0);
    this.#failure ??= new (refusedInput ? InvalidInput : Failure)([what, ...lines].join('\n  '));
    return this.#failure;
  }
}
