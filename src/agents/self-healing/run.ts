import { formatDuration, SECOND } from '../../core/duration.ts';
import type { AuditRecord } from '../../core/proposal.ts';
import type { HeldFault } from '../../core/wiring.ts';
import type { LiveSwitch } from '../../grid/network/live.ts';
import type { RunContext, RunResult } from '../runtime/agent.ts';
import { basisOf, type Seen } from './observe.ts';
import { forbidden, makePlan, writeFor } from './planning.ts';
import { describeEnd, describeFault, describeStep } from './report.ts';
import type { Incident, SavedPlan, State, Step } from './state.ts';

/** A switch that has not moved after this long is stuck. */
const READ_BACK_MS = 30 * SECOND;
/** A bus that was dead this long before the fault was switched off on purpose. */
const DEAD_BEFORE_MS = 30 * SECOND;

export type Settings = { network_id: string; auto_isolate: boolean; auto_restore: boolean; max_restore_time_s: number };

type Scene = { settings: Settings; context: RunContext<State>; seen: Seen; fault: HeldFault; incident: Incident };
type Status = 'no_fault' | 'waiting' | 'switching' | 'advising' | 'done';
type Turn = Pick<RunResult<State>, 'problem' | 'decision'> & { status: Status; answer: string };

/** One step at most. `record` tells how the last write ended, where that is known. */
export async function heal(
  settings: Settings,
  seen: Seen,
  context: RunContext<State>,
  record: AuditRecord | undefined,
): Promise<RunResult<State>> {
  const fault = context.services.fault?.(settings.network_id);
  let incident = fault && context.state?.incident;
  let turn: Turn = { status: 'no_fault', answer: 'no fault is held' };
  if (fault && !fault.isSettled) {
    turn = { status: 'waiting', answer: 'it waits for every fault indicator to be read' };
  } else if (fault && incident?.at !== fault.at && !hasTripped(seen, fault)) {
    const answer = `indicators show ${describeFault(fault)}, but nothing has tripped, so it moves no switch`;
    turn = { status: 'waiting', answer };
  } else if (fault) {
    incident = incident?.at === fault.at ? incident : begin(seen, fault, incident);
    const scene = { settings, context, seen, fault, incident };
    turn = followUp(scene, record) ?? (await advance(scene));
  }
  const { status, ...told } = turn;
  const { steps = [], dead_buses, lost_mw } = incident?.plan ?? {};
  const result = { status, faulted_buses: fault?.buses ?? [], steps, dead_buses, lost_mw };
  return { ...told, result, state: { ...seen.memory, incident } };
}

function hasTripped({ network, switches, isLive }: Seen, { lit }: HeldFault): boolean {
  return switches.some(({ name, branch }) => {
    const { from = -1, to = -1 } = network.branches[branch] ?? {};
    return lit.includes(name) && !(isLive[from] && isLive[to]);
  });
}

function begin({ network, isLive, memory }: Seen, { at }: HeldFault, earlier: Incident | undefined): Incident {
  const ids = network.buses.map(({ id }) => id);
  return {
    at,
    kept: ids.filter((_, bus) => isLive[bus]),
    barred: ids.filter((id) => (memory.dead_since[id] ?? at) < at - DEAD_BEFORE_MS),
    stuck: {},
    closed: [],
    pending: earlier?.pending,
    shadow: false,
    over: false,
  };
}

/** Settles the step that is under way. Undefined where the next may follow. */
function followUp(scene: Scene, record: AuditRecord | undefined): Turn | undefined {
  const { context, seen, incident } = scene;
  const { pending, plan } = incident;
  const own = seen.switches.find(({ name }) => name === pending?.switch);
  if (!pending || !own) return undefined;
  if (record?.mode === 'shadow') incident.shadow = true;
  if (own.closed === pending.close || incident.shadow) {
    incident.pending = undefined;
    if (incident.shadow) return undefined;
    if (pending.close) incident.closed.push(own.name);
    const before = seen.switches.map((other) => (other === own ? { ...own, closed: !own.closed } : other));
    const isOnCourse = plan?.basis === basisOf(before);
    incident.plan = isOnCourse ? { ...plan, basis: basisOf(seen.switches), steps: plan.steps.slice(1) } : undefined;
    return undefined;
  }

  // A person may take as long as the limit gives them to approve.
  if (record?.verdict === 'pending') pending.since = Math.max(pending.since, Date.parse(record.expires ?? record.time));
  else if (record?.outcome === 'not_sent') pending.sent = false;
  // A long search outlasts its readings, which is no fault of the switch.
  if (record?.findings[0]?.rule === 'proposal_age') pending.since = context.snapshot.now.wall;
  const isLate = context.snapshot.now.wall - pending.since >= READ_BACK_MS;
  if (!isLate && record?.outcome !== 'failed') {
    return pending.sent ? { status: 'waiting', answer: `it waits for ${own.name} to show its new state` } : undefined;
  }
  const why = record?.findings[0]?.message ?? context.objections([writeFor(own, pending.close)])[0]?.message;
  incident.stuck[own.name] = (!pending.sent && why) || `it did not ${pending.close ? 'close' : 'open'}`;
  Object.assign(incident, { pending: undefined, plan: undefined });
  context.log.warn(`${own.name} is given up, as ${incident.stuck[own.name]}; planning again`);
  if (!pending.close || !pending.sent) return undefined;
  // Until the close is taken back it may yet happen, and the envelope counts the switch as closed.
  return act(scene, own, false, `it takes back a close that ${own.name} did not follow`);
}

async function advance(scene: Scene): Promise<Turn> {
  const { settings, context, seen, fault, incident } = scene;
  const isLate = context.snapshot.now.wall - fault.at > settings.max_restore_time_s * SECOND;
  if (!incident.plan || (!incident.over && incident.plan.basis !== basisOf(seen.switches))) {
    if (settings.auto_isolate && settings.auto_restore) Object.assign(incident.stuck, forbidden(seen, context));
    incident.plan = await makePlan(seen, fault, incident, context);
  }
  const { plan } = incident;
  const [step] = plan.steps;
  const own = seen.switches.find(({ name }) => name === step?.switch);
  if (!step || !own) return finish(scene, plan);

  const isAllowed = step.purpose === 'isolate' ? settings.auto_isolate : settings.auto_restore;
  if (!isAllowed) return advise(scene, plan, '');
  if (incident.shadow) return advise(scene, plan, 'in shadow mode, ');
  if (isLate) return advise(scene, plan, `its ${formatDuration(settings.max_restore_time_s * SECOND)} are over; `);
  return attempt(scene, own, step);
}

function attempt(scene: Scene, own: LiveSwitch, step: Step): Turn {
  const { context, fault, incident } = scene;
  const [objection] = context.objections([writeFor(own, step.close)]);
  const isRetry = incident.pending?.switch === step.switch && incident.pending.close === step.close;
  const since = (isRetry && incident.pending?.since) || context.snapshot.now.wall;
  // A halt is no fault of the switch.
  incident.pending = objection?.rule === 'halted' ? undefined : { ...step, since, sent: !objection };
  if (objection) {
    const problem = `it cannot ${describeStep(step)}: ${objection.message}`;
    return { status: 'waiting', answer: problem, problem };
  }
  const aim = step.purpose === 'isolate' ? 'to isolate' : 'to restore supply round';
  return act(scene, own, step.close, `${aim} ${describeFault(fault)}`);
}

function act({ context, incident }: Scene, own: LiveSwitch, close: boolean, reason: string): Turn {
  context.propose([writeFor(own, close)], reason);
  const choice = `${close ? 'close' : 'open'} ${own.name}`;
  const candidates = [{ name: choice, score: incident.plan?.lost_mw ?? 0 }];
  return { status: 'switching', answer: `${choice}: ${reason}`, decision: { choice, by: 'score', reason, candidates } };
}

function advise({ fault, incident }: Scene, plan: SavedPlan, why: string): Turn {
  incident.pending = undefined;
  const steps = plan.steps.map(describeStep).join(', ');
  const problem = `${why}for ${describeFault(fault)} it advises: ${steps}; then ${describeEnd(plan, incident)}`;
  return { status: 'advising', answer: problem, problem };
}

/** From here on the network is the operators', until another fault. */
function finish({ context, fault, incident }: Scene, plan: SavedPlan): Turn {
  const answer = `it has done what it can about ${describeFault(fault)}: ${describeEnd(plan, incident)}`;
  if (!incident.over) context.log.info(answer);
  Object.assign(incident, { over: true, pending: undefined });
  return { status: 'done', answer, problem: Object.keys(incident.stuck).length > 0 ? answer : undefined };
}
