// How a request to the envelope is shown, wherever it appears.
import type { VNode } from 'preact';
import type { Proposal } from '../../store/decisions.ts';
import { amount, words } from './format.ts';
import { Badge, type Tone } from './parts.tsx';

export function fateOf({ verdict, outcome = 'unknown', mode }: Proposal): { text: string; tone: Tone } {
  if (verdict === undefined) return { text: 'not in the audit trail', tone: 'warn' };
  if (verdict === 'rejected') return { text: 'refused', tone: 'bad' };
  if (verdict === 'pending') return { text: 'waiting for approval', tone: 'warn' };
  if (mode === 'shadow') return { text: `${verdict} in shadow`, tone: 'plain' };
  const tone = outcome !== 'confirmed' ? 'bad' : verdict === 'clamped' ? 'warn' : 'good';
  return { text: `${verdict}, ${words(outcome)}`, tone };
}

export function Fate({ of }: { of: Proposal }): VNode {
  const { text, tone } = fateOf(of);
  return <Badge tone={tone}>{text}</Badge>;
}

export function Writes({ of: { writes = [] } }: { of: Proposal }): VNode {
  return (
    <>
      {writes.map(({ point, requested, applied }) => (
        <p key={point}>
          {point} = <strong>{amount(requested ?? applied)}</strong>
          {requested !== null && applied !== null && applied !== requested && ` → ${amount(applied)}`}
        </p>
      ))}
    </>
  );
}

/** With `point`, only those of that point. */
export function findingsOf({ findings = [], writes = [] }: Proposal, point?: string): VNode[] {
  const isShown = (own: { point: string }): boolean => point === undefined || own.point === point;
  const failures = writes.filter(({ outcome, detail }) => detail && outcome !== 'confirmed');
  return [
    ...findings.filter(isShown).map(({ rule, message }, index) => (
      <p key={index}>
        <code>{rule}</code>: {message}
      </p>
    )),
    ...failures.filter(isShown).map((write) => <p key={write.point}>{write.detail}</p>),
  ];
}

export function Findings({ of }: { of: Proposal }): VNode {
  return <>{findingsOf(of)}</>;
}
