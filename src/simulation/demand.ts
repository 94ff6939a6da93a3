import { z } from 'zod';
import { type Period, STEP_MS } from '../../drivers/energyplus/period.ts';
import { FACILITY } from '../../drivers/energyplus/zones.ts';
import { isoTime } from '../core/clock.ts';
import { DAY, parseDuration } from '../core/duration.ts';
import { InvalidInput } from '../core/errors.ts';
import type { Daemon } from '../daemon.ts';

const request = z.strictObject({
  from: z
    .string()
    .regex(/^\d\d-\d\d[ T]\d\d:(00|15|30|45)$/, 'expected a day and a quarter hour, such as "07-17 14:00"'),
  for: z.string().refine((text) => (parseDuration(text) ?? 0) >= STEP_MS, 'expected a duration of 15m or more'),
  /** With none it is an event. */
  cap_kw: z.number().positive().optional(),
});

/** The other keys are those of a site file's `demand`, and are checked there. */
export const scenarioDemandSchema = z.looseObject({ requests: z.array(request).max(400).default([]) });
type ScenarioDemand = z.output<typeof scenarioDemandSchema>;

export function demandSection(demand: ScenarioDemand | undefined): object {
  const { requests: _, ...settings } = demand ?? {};
  return { meter: `${FACILITY}.power`, ...settings };
}

/** Gives a step that places each request a day ahead of its start, as a utility would announce it. */
export function demandScript(demand: ScenarioDemand | undefined, { startWall, steps }: Period) {
  const year = new Date(startWall).getUTCFullYear();
  let waiting = (demand?.requests ?? []).map(({ from, for: lasting, cap_kw }) => {
    const at = [year, year + 1]
      .map((candidate) => Date.parse(`${candidate}-${from.replace(' ', 'T')}Z`))
      .find((time) => time >= startWall && time < startWall + steps * STEP_MS);
    if (at === undefined) throw new InvalidInput(`the demand request of ${from} is outside the simulated period`);
    return { at, wish: { kw: cap_kw, from: isoTime(at), for: parseDuration(lasting), reason: 'scenario' } };
  });
  return async (daemon: Daemon, wall: number): Promise<void> => {
    const due = waiting.filter(({ at }) => at - DAY <= wall);
    waiting = waiting.filter((other) => !due.includes(other));
    for (const { wish } of due) await daemon.operations.demand.place(wish, { writer: 'operator' });
  };
}
