// What `gridwarden mcp` offers besides the daemon's tools.

import { z } from 'zod';
import type { Client } from '../api/client.ts';
import type { Status } from '../api/views.ts';
import { NotFound } from '../core/errors.ts';
import { itemsOf } from '../core/paging.ts';
import type { AuditRecord } from '../core/proposal.ts';
import { suggestion } from '../core/suggest.ts';
import type { Run } from '../simulation/result.ts';
import type { DecisionRecord } from '../store/decisions.ts';
import type { Page } from '../store/page.ts';

/** `user` is the login name, for the audit trail. */
export type Sources = { daemon: Client; user: string; runs(): Promise<Run[]> };

export type Offer<Input extends z.ZodType = z.ZodType> = {
  name: string;
  description: string;
  input: Input;
  /** It is offered only where a limit lists the writer `mcp`. */
  writes?: true;
  run(input: z.output<Input>, sources: Sources): Promise<object>;
};

function offer<Input extends z.ZodType>(declared: Offer<Input>): Offer<Input> {
  return declared;
}

const point = z.string().min(1).max(200);
const proposal = z.strictObject({
  writes: z
    .array(z.strictObject({ point, value: z.union([z.number(), z.boolean(), z.string().max(1000)]) }))
    .min(1)
    .max(100)
    .describe("judged together; each value is in its point's own unit"),
  for: z.string().optional().describe("how long to hold them, such as 30m; by default the point's default_hold"),
  reason: z.string().min(1).max(500).describe('why, for the audit trail'),
});

const readCandidates = offer({
  name: 'read_candidates',
  description:
    "Gives an agent's latest decisions: its scored candidates (lower is better), its choice, and the verdicts on its proposals.",
  input: z.strictObject({
    agent: z.string().min(1).max(200).describe('site_status lists the agents'),
    since: z.string().default('1d').describe('how far back, such as 2h'),
    limit: z.int().min(1).max(20).default(1),
  }),
  async run({ agent, since, limit }, { daemon }) {
    const path = `/agents/${encodeURIComponent(agent)}/decisions`;
    let decisions: DecisionRecord[] = [];
    for await (const decision of itemsOf((after) => daemon.get<Page<DecisionRecord>>(path, { since, after })))
      decisions = [...decisions, decision].slice(-limit);
    return { decisions };
  },
});

const readFallbacks = offer({
  name: 'read_fallbacks',
  description:
    'Gives the leases, at whose end points fall back, the fallbacks that are owed, and the requests that wait for approval.',
  input: z.strictObject({}),
  async run(_, { daemon }) {
    const { mode, halted, simulated, leases, owed, pending } = await daemon.get<Status>('/status');
    return { mode, halted, simulated, leases, owed, pending };
  },
});

const simulationDiagnostics = offer({
  name: 'simulation_diagnostics',
  description:
    "Gives an EnergyPlus run's status, error, warnings and results, and lists the other runs. All of it is simulated.",
  input: z.strictObject({ run_id: z.string().max(200).optional().describe('by default the newest') }),
  async run({ run_id: wanted }, sources) {
    const runs = await sources.runs();
    const run = runs.findLast(({ run_id }) => run_id === (wanted ?? run_id)) ?? null;
    const ids = runs.map(({ run_id }) => run_id);
    if (!run && wanted !== undefined) throw new NotFound(`unknown run "${wanted}"; ${suggestion(wanted, ids)}`);
    const newest = runs.slice(-50).map(({ run_id, started_at, status }) => ({ run_id, started_at, status }));
    return { simulated: true, run, runs: newest };
  },
});

const checkProposal = offer({
  name: 'check_proposal',
  description: 'Gives the verdict that the safety envelope would give these writes now. It writes nothing.',
  input: proposal.partial({ reason: true }),
  run: (input, { daemon, user }) => daemon.post<AuditRecord>('/mcp/commands', { ...input, user, dry_run: true }),
});

const propose = offer({
  name: 'propose',
  description:
    'Asks for values, for a time, through the safety envelope. The device has them only where the outcome is "confirmed".',
  input: proposal,
  writes: true,
  run: (input, { daemon, user }) => daemon.post<AuditRecord>('/mcp/commands', { ...input, user }),
});

const release = offer({
  name: 'release',
  description: 'Ends the lease that "propose" took on a point. The next lease takes over, or else its fallback.',
  input: z.strictObject({ point }),
  writes: true,
  run: ({ point }, { daemon, user }) =>
    daemon.post<AuditRecord>(`/mcp/points/${encodeURIComponent(point)}/release`, { user }),
});

export const offers: readonly Offer[] = [
  readCandidates,
  readFallbacks,
  simulationDiagnostics,
  checkProposal,
  propose,
  release,
];
