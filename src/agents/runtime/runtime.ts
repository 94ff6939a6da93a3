import { Failure, InvalidInput, messageOf, NotFound } from '../../core/errors.ts';
import type { Events, Language } from '../../core/events.ts';
import { takingTurns } from '../../core/in-turn.ts';
import { suggestion } from '../../core/suggest.ts';
import { type ToolCall, ToolRegistry } from '../../tools/registry.ts';
import type { SiteView } from '../../tools/site-view.ts';
import type { Tool } from '../../tools/tool.ts';
import type { AgentCard, AgentEntry } from './agent.ts';
import { cardOf } from './grants.ts';
import { ABSENT, absent, type Guest, Guests } from './guests.ts';
import { Journal } from './journal.ts';
import type { RunnerParts, RuntimeParts } from './parts.ts';
import { AgentRunner } from './runner.ts';
import type { Services } from './services.ts';

const TOOL_BOOK = 'tools';

export type Roster = {
  entries: AgentEntry[];
  language: Language;
  services: Services;
  /** Throws where the guest does not fit the site. */
  build(guest: Guest): AgentEntry;
};

/** All agents of a daemon, and the tools that they share. */
export class Runtime {
  runners: AgentRunner[] = [];
  readonly tools: ToolRegistry;
  readonly events: Events;
  readonly #parts: RunnerParts;
  readonly #guests: Guests;
  #roster: Roster | undefined;
  readonly #inTurn = takingTurns();
  #closing: Promise<void> | undefined;

  constructor(parts: RuntimeParts, tools: readonly Tool[]) {
    const journal = new Journal(parts.store, parts.host);
    this.tools = new ToolRegistry(tools, parts.host, (call) => journal.add(TOOL_BOOK, call));
    // Each open stream listens, and the server bounds those.
    this.events = parts.events.setMaxListeners(0);
    this.#guests = new Guests(parts.store);
    const roster = (): Roster => this.#adopted();
    const agents = (): AgentCard[] => this.runners.map(({ entry }) => cardOf(entry));
    const shared = {
      tools: this.tools,
      journal,
      site: undefined,
      others: () => this.runners,
      get services() {
        return { ...roster().services, agents };
      },
      get language() {
        return roster().language;
      },
    };
    this.#parts = { ...parts, shared };
  }

  /** Gives tools their view of the site. */
  show(site: SiteView): void {
    this.#parts.shared.site = site;
  }

  /** Does all that can fail, and gives the step that puts a site file's agents in force. One that stays keeps its runner. */
  async prepare(roster: Roster): Promise<() => void> {
    const { log } = this.#parts;
    await this.#guests.load();
    const loaded: AgentRunner[] = [];
    for (const entry of this.#entries(roster)) {
      if (!this.runners.some(isFor(entry))) loaded.push(await this.#load(entry));
    }
    return () => {
      if (this.#closing) return;
      const before = this.runners;
      this.#roster = roster;
      this.runners = this.#entries(roster).flatMap((entry) => {
        const runner = [...before, ...loaded].find(isFor(entry));
        runner?.adopt(entry);
        this.#parts.model(entry.agent.model)?.warm();
        return runner ?? [];
      });
      for (const runner of before) if (!this.runners.includes(runner)) void runner.retire();
      for (const { id } of roster.entries) {
        if (this.#guests.has(id)) log.warn(`api:${id} does not run while the site file has an agent of that name`);
      }
    };
  }

  /** Starts what is due. No promise rejects. */
  step(): Promise<unknown>[] {
    this.#parts.shared.journal.step();
    return this.runners.flatMap((runner) => runner.step(this.#parts.clock.now()) ?? []);
  }

  /** By id. Undefined while the daemon starts or stops, when nothing is known of them. */
  alarms(): [id: string, message: string][] | undefined {
    if (!this.#roster || this.#closing) return undefined;
    return this.runners.flatMap(({ entry: { writer, agent }, memory: { held, saved } }) => {
      if (!agent.alarms || held === 'stopped' || saved.state === undefined) return [];
      return [...agent.alarms(saved.state)].map(([name, text]): [string, string] => [`${writer}:${name}`, text]);
    });
  }

  get(id: string): AgentRunner {
    const runner = this.runners.find(({ entry }) => entry.id === id);
    if (runner) return runner;
    const ids = this.runners.map(({ entry }) => entry.id);
    throw new NotFound(`unknown agent "${id}"; ${suggestion(id, ids)}`);
  }

  /** It takes the place of a guest that has ended, or whose program has gone, and carries on from that one's state. */
  add(guest: Guest): Promise<AgentRunner> {
    return this.#change(async () => {
      const { id } = guest;
      const old = this.runners.find(({ entry }) => entry.id === id);
      const hasEnded = old?.entry.type === ABSENT || old?.status === 'stopped' || old?.status === 'completed';
      if (old && !(old.entry.writer.startsWith('api:') && hasEnded))
        throw new Failure(`there is already an agent named "${id}"`);
      const entry = this.#adopted().build(guest);
      const unknown = entry.tools.find((name) => !this.tools.contains(name));
      const known = this.tools.list().map(({ name }) => name);
      if (unknown) throw new InvalidInput(`tools: unknown tool "${unknown}"; ${suggestion(unknown, known)}`);
      await this.#guests.set(id, guest);
      this.runners = this.runners.filter((other) => other !== old);
      await old?.retire();
      const runner = await this.#load(entry);
      // An operator's pause outlasts a program's restart. Whoever posts an agent anew means it to run.
      const isNewJob = !guest.type || (runner.status === 'completed' && !guest.isBack);
      if (runner.memory.held && isNewJob) await runner.resume('a new request');
      runner.adopt(this.#entryOf(guest, this.#adopted()));
      this.#refuseIfClosed();
      if (this.runners.some((other) => other.entry.id === id))
        throw new Failure('the site file was reloaded meanwhile');
      this.runners.push(runner);
      return runner;
    });
  }

  /** Its program has gone without a word. It stays, in error, for someone to notice. */
  abandon(guest: Guest): void {
    if (!this.#guests.includes(guest)) return;
    guest.isGone = true;
    this.runners.find(({ entry }) => entry.writer === `api:${guest.id}`)?.adopt(this.#entryOf(guest, this.#adopted()));
  }

  /** Its program is closing. What a run by hand or a single run asked for stands for its time. */
  leave(guest: Guest): Promise<void> {
    return this.#change(async () => {
      if (!this.#guests.includes(guest)) return;
      await this.#remove(guest.id, ({ entry, status }) => entry.trigger === undefined && status !== 'completed');
    });
  }

  /** Removes a guest, with all that is kept of it. */
  forget(id: string): Promise<void> {
    return this.#change(async () => {
      const { writer } = this.get(id).entry;
      if (!writer.startsWith('api:')) throw new Failure(`${id} is in the site file; take it out there, and reload`);
      await this.#remove(id, () => true);
      this.#parts.shared.journal.drop(writer);
      await this.#parts.store.saveForgotten(writer);
    });
  }

  /** A call from outside any agent, which sees the whole site. */
  callTool(name: string, input: unknown, caller: string, signal: AbortSignal): Promise<unknown> {
    const { site, services } = this.#parts.shared;
    return this.tools.call(name, input, caller, { site, services, data: {}, signal });
  }

  toolCalls(): Promise<ToolCall[]> {
    return this.#parts.shared.journal.read(TOOL_BOOK);
  }

  /** No run begins or proposes once this has been called. */
  close(): Promise<void> {
    const retired = Promise.all(this.runners.splice(0).map((runner) => runner.retire()));
    this.#closing ??= retired.then(() => this.#parts.shared.journal.flush());
    return this.#closing;
  }

  async #remove(id: string, endsLeases: (runner: AgentRunner) => boolean): Promise<void> {
    await this.#guests.set(id, undefined);
    const runner = this.runners.find(({ entry }) => entry.writer === `api:${id}`);
    this.runners = this.runners.filter((other) => other !== runner);
    const retiring = runner?.retire();
    if (runner && endsLeases(runner)) this.#parts.plant.dismiss(`api:${id}`, `api:${id} has left`);
    await retiring;
  }

  #adopted(): Roster {
    if (!this.#roster) throw new Failure('the daemon is still starting');
    return this.#roster;
  }

  #entries(roster: Roster): AgentEntry[] {
    const guests = this.#guests.all().filter(({ id }) => !roster.entries.some((entry) => entry.id === id));
    return [...roster.entries, ...guests.map((guest) => this.#entryOf(guest, roster))];
  }

  /** A guest that no longer fits the site must not keep the site file from loading. */
  #entryOf(guest: Guest, roster: Roster): AgentEntry {
    try {
      return guest.isGone ? absent(guest.id, 'its program has gone') : roster.build(guest);
    } catch (error) {
      return absent(guest.id, `it no longer fits the site file: ${messageOf(error)}`);
    }
  }

  async #load(entry: AgentEntry): Promise<AgentRunner> {
    const runner = new AgentRunner(entry, this.#parts);
    await runner.memory.load(this.#parts.log);
    return runner;
  }

  #refuseIfClosed(): void {
    if (this.#closing) throw new Failure('the daemon is stopping');
  }

  #change<T>(work: () => Promise<T>): Promise<T> {
    return this.#inTurn(() => {
      this.#refuseIfClosed();
      return work();
    });
  }
}

/** A guest keeps its runner while it is absent. Any other agent of a new type starts from what its state allows. */
function isFor({ writer, type }: AgentEntry): (runner: AgentRunner) => boolean {
  return ({ entry }) => entry.writer === writer && (entry.type === type || writer.startsWith('api:'));
}
