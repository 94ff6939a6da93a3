import type { z } from 'zod';
import type { Language } from '../core/events.ts';
import type { PointId, Value } from '../core/point.ts';
import type { SITE_TOOLS } from '../tools/site/index.ts';

type Text = Record<Language, string>;

type Tools = typeof SITE_TOOLS;
export type ToolName = keyof Tools;
export type InputOf<Name extends ToolName> = z.input<Tools[Name]['input']>;
export type OutputOf<Name extends ToolName> = z.output<Tools[Name]['output']>;
export type Call = { [Name in ToolName]: { tool: Name; input: InputOf<Name> } }[ToolName];

/** A change as it is shown and confirmed. `typed` is the amount as it was given, where that was in another unit. */
export type Change =
  | { action: 'set'; writes: { point: PointId; value: Value; typed?: string }[]; hold_ms?: number }
  | { action: 'release'; points: PointId[] };

/** A question back. A short reply to one that `isOpen` is read together with the request. */
export type Doubt = { kind: 'unclear'; text: Text; isOpen?: boolean };

export type Step =
  ({ kind: 'call' } & Call) | { kind: 'change'; change: Change } | Doubt | { kind: 'declined'; text: Text };

export function isDoubt<Other extends object>(result: Other | Doubt): result is Doubt {
  return 'kind' in result && result.kind === 'unclear';
}

export function unclear(en: string, zh: string, isOpen = false): Doubt {
  return { kind: 'unclear', text: { en, zh }, isOpen };
}

export function declined(en: string, zh: string): Step {
  return { kind: 'declined', text: { en, zh } };
}
