import type { AgentRunner } from '../agents/runtime/runner.ts';
import { SIDES } from '../building/zone.ts';
import type { Site } from '../config/site.ts';
import type { Cycle } from '../control/cycle.ts';
import { MINUTE } from '../core/duration.ts';
import type { Model } from '../core/model.ts';
import { Notebook, type NotebookParts } from '../notes/notebook.ts';
import { noteMessage } from '../notes/requests.ts';
import type { Inbox } from '../scada/inbox.ts';

/** Nobody is held up by a late reply over MQTT, so it waits for the reading. */
const MQTT_WAIT_MS = 10 * MINUTE;

type Host = { site: Site; runtime: { runners: readonly AgentRunner[] }; cycle: Cycle; inbox: Inbox };

/** Ties the notes to a gateway's site file, agents, audit trail and inbox. */
export function openNotebook(
  gateway: Host,
  { store, clock, log }: Pick<NotebookParts, 'store' | 'clock' | 'log'>,
  modelNamed: (name: string | undefined) => Model | undefined,
): Notebook {
  const planners = (): AgentRunner[] => gateway.runtime.runners.filter(({ entry }) => entry.type === 'energy');
  const notebook = new Notebook({
    store,
    clock,
    log,
    building: () => gateway.site.facts,
    model: () =>
      modelNamed(
        planners().find(({ entry }) => entry.agent.model)?.entry.agent.model ?? Object.keys(gateway.site.models)[0],
      ),
    record: (caller, what) => gateway.cycle.record('note', caller, what),
    followers(zones) {
      const points = zones.flatMap((zone) => SIDES.flatMap((side) => gateway.site.facts.zones.get(zone)?.[side] ?? []));
      return planners()
        .filter(({ entry }) => entry.agent.outputs.some((point) => points.includes(point)))
        .map((runner) => ({ id: runner.entry.id, replan: () => runner.adopt(runner.entry) }));
    },
  });
  gateway.inbox.on('note', noteMessage, ({ text, remove = '' }, caller) =>
    text === undefined ? notebook.remove(remove, caller) : notebook.add(text, caller, MQTT_WAIT_MS),
  );
  return notebook;
}
