// Agents of this site. They sit behind a meter that is counted already.
import { hundredths } from '../../core/arithmetic.ts';
import { Failure, messageOf } from '../../core/errors.ts';
import { offerSchema } from '../../core/fleet.ts';
import { parseExactly } from '../../core/parse.ts';
import type { AuditRecord } from '../../core/proposal.ts';
import type { RunContext } from '../runtime/agent.ts';
import type { Party } from './party.ts';

/** Why a request did not reach the plant. Shadow mode holds back every one, and that is nobody's refusal. */
export function setback({ verdict, outcome, mode, findings, writes }: AuditRecord): string | undefined {
  if (verdict === 'rejected') return findings[0]?.message ?? verdict;
  if (verdict === 'pending') return 'it waits for approval';
  if (mode === 'shadow' || outcome === 'confirmed') return undefined;
  return writes.find(({ detail }) => detail)?.detail ?? outcome;
}

/** `askedKw` is its share in the last run. */
export async function memberParty(id: string, { team }: RunContext<unknown>, askedKw: number): Promise<Party> {
  async function run(input: object): Promise<unknown> {
    const report = await team.run(id, { input });
    if (report.status === 'failed') throw new Failure(report.error);
    const why = report.records.map(setback).find((found) => found !== undefined);
    if (why !== undefined) throw new Failure(why);
    return report.result;
  }
  try {
    const offer = parseExactly(offerSchema, await run({ action: 'offer' }), 'its result is no offer: ');
    return {
      id,
      normalKw: offer.shed_kw,
      measuredKw: 0,
      kw: offer.shed_kw + offer.flexible_kw,
      cost: offer.cost_per_kwh,
      ask: (kw, reason) => run({ action: 'shed', kw: hundredths(kw), reason }).then(() => undefined, messageOf),
    };
  } catch (error) {
    // Its leases run out, so what it has shed comes back.
    return { id, normalKw: askedKw, measuredKw: 0, kw: 0, cost: 0, trouble: `makes no offer: ${messageOf(error)}` };
  }
}
