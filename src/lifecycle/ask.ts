import { randomUUID as newId } from 'node:crypto';
import type { Operations } from '../api/operations.ts';
import { siteView } from '../api/site-view.ts';
import { AskDesk } from '../ask/desk.ts';
import type { SiteOutline } from '../ask/understand/catalogue.ts';
import type { Site } from '../config/site.ts';
import type { Clock } from '../core/clock.ts';
import { systemClock } from '../host/clock.ts';
import type { Gateway } from './gateway.ts';

/** `ask` uses the model that is named for it, or else the site's first. */
export function openAskDesk(gateway: Gateway, operations: Operations, clock: Clock): AskDesk {
  const outlines = new WeakMap<Site, SiteOutline>();
  return new AskDesk({
    site: siteView(operations, () => gateway.site.facts, clock),
    outline() {
      const { site } = gateway;
      const outline = outlines.get(site) ?? { ...site.policy, zones: site.facts.zones };
      outlines.set(site, outline);
      return outline;
    },
    language: () => gateway.site.language,
    model: () => gateway.models.get('ask') ?? gateway.models.get(Object.keys(gateway.site.models)[0]),
    host: systemClock,
    newId,
    callTool: (...call) => gateway.runtime.callTool(...call),
    command: (command, caller) => operations.command(command, caller),
    release: (point, caller) => operations.release(point, caller),
    announce: (event) => gateway.events.emit('run', event),
  });
}
