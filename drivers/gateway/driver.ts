import type { Driver } from '../../src/core/driver.ts';
import { InvalidInput } from '../../src/core/errors.ts';
import type { PointSpec } from '../../src/core/point.ts';
import type { Problem } from '../../src/core/suggest.ts';
import { Exchange } from './exchange.ts';
import { openPeer } from './peer.ts';
import { type Settings, settingsSchema, topicOf } from './settings.ts';

const STALE_AFTER_POLLS = 3;

/** Another gridwarden site, reached through a broker. */
export const gatewayDriver: Driver<Settings> = {
  schema: settingsSchema,

  points({ every }) {
    const spec: PointSpec = { type: 'number', unit: 'kW', writable: false, maxAgeMs: STALE_AFTER_POLLS * every };
    return {
      demand: spec,
      shed: spec,
      flexible: spec,
      cost: { ...spec, unit: undefined },
      cap: { ...spec, writable: true },
    };
  },

  review(devices) {
    const first = new Map<string, string>();
    const errors: Problem[] = [];
    for (const [id, settings] of devices) {
      const key = `${settings.broker} ${topicOf(settings, id)}`;
      if (first.has(key)) errors.push({ path: [id], message: `it is the same site as ${first.get(key)}` });
      else first.set(key, id);
    }
    return { errors, warnings: [] };
  },

  connections() {
    const exchanges = new Map<string, Exchange>();
    return {
      open(settings, context) {
        const { broker } = context;
        if (broker === undefined) throw new InvalidInput(`there is no broker named ${settings.broker}`);
        const key = JSON.stringify(broker);
        const exchange = exchanges.get(key) ?? new Exchange(broker, () => exchanges.delete(key));
        exchanges.set(key, exchange);
        return openPeer(settings, context, exchange);
      },
    };
  },
};
