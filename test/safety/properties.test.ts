import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startSite } from '../support/site.ts';

const [HEAT, COOL] = ['lobby.setpoint', 'lobby.cooling'];
const shared = { max_step: 3, max_hold: '1h', writers: ['operator', 'scada'] };
const LIMITS = {
  [HEAT]: { min: 16, max: 25, fallback: 20, ...shared },
  [COOL]: { min: 20, max: 30, fallback: 26, clamp: true, ...shared },
};
const interlocks = { band: { type: 'gap', low: HEAT, high: COOL, min: 2 } };

const value = fc.oneof(
  { weight: 8, arbitrary: fc.integer({ min: 1500, max: 3100 }).map((n) => n / 100) },
  fc.double(),
  fc.jsonValue(),
);
const writer = fc.constantFrom('operator', 'scada', 'scada', 'stranger');
const point = fc.constantFrom(HEAT, COOL);
const action = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      ask: fc.array(fc.dictionary(point, value, { minKeys: 1 }), { minLength: 1, maxLength: 3 }),
      writer,
    }),
  },
  fc.record({ release: point, writer }),
  { weight: 2, arbitrary: fc.record({ advance: fc.constantFrom('1s', '5s', '10m', '31m') }) },
  fc.record({ fault: fc.constantFrom(undefined, undefined, 'failed', 'lost', 'unheard') }),
);

test('whatever is asked and whatever fails, a device sees only legal writes, and ends at its fallback', async (context) => {
  let seen = 0;
  const property = fc.asyncProperty(fc.array(action, { minLength: 20, maxLength: 60 }), async (actions) => {
    const site = await startSite(context, LIMITS, { interlocks });
    const { plant } = site;
    const illegal = [];
    let fault;
    plant.onWrite = (id, written) => {
      const next = { ...plant.values, [id]: written };
      const { min, max } = LIMITS[id];
      if (!(written >= min && written <= max && next[COOL] - next[HEAT] > 1.999)) illegal.push([id, next]);
      if (fault === 'unheard') plant.values[id] = written;
      return fault === 'failed' ? fault : fault && 'unknown';
    };
    for (const step of actions) {
      if (step.ask) await Promise.all(step.ask.map((writes) => site.ask(writes, { writer: step.writer })));
      else if (step.release) await site.release(step.release, step.writer);
      else if (step.advance) await site.advance(step.advance);
      else fault = step.fault;
    }
    fault = undefined;
    for (const _ of [1, 2]) await site.advance('1h');

    expect(illegal).toEqual([]);
    expect(plant.values).toMatchObject({ [HEAT]: 20, [COOL]: 26 });
    const audited = (await site.audit()).flatMap(({ writes }) => writes.map((write) => [write.point, write.applied]));
    expect(audited).toEqual(expect.arrayContaining(plant.writes));
    seen += plant.writes.length;
    await site.daemon.stop();
  });
  await fc.assert(property, { seed: 3, numRuns: 60, endOnFailure: true });
  expect(seen).toBeGreaterThan(300);
}, 120_000);
