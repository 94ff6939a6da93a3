import type { VNode } from 'preact';
import type { Halted } from '../../api/views.ts';
import { Action, type Notice } from './action.tsx';
import { post } from './api.ts';

export function HaltSwitch({ isHalted, mayResume }: { isHalted: boolean; mayResume: boolean }): VNode | null {
  if (isHalted && !mayResume) return null;
  if (isHalted) {
    const question = <p>End the halt? Agents and every other writer may then write again.</p>;
    return <Action key="resume" label="End halt" kind="primary" question={question} act={resume} />;
  }
  const question = (
    <>
      <p>Halt the site? Setpoints go to their fallbacks, and every writer but the protections is refused.</p>
      <input name="reason" aria-label="Reason" placeholder="Reason, for the audit trail" maxLength={500} />
    </>
  );
  return <Action key="halt" label="Halt" kind="danger" question={question} act={halt} />;
}

async function halt(form: FormData): Promise<Notice> {
  const { owed, unsaved } = await post<Halted>('/halt', { reason: form.get('reason') });
  const troubles = [
    ...(owed.length > 0 ? [`fallbacks are still owed to ${owed.map(({ point }) => point).join(', ')}`] : []),
    ...(unsaved ? [`a restart would end the halt: ${unsaved}`] : []),
  ];
  return troubles.length > 0 ? { text: `Halted, but ${troubles.join('; ')}`, isBad: true } : { text: 'Halted.' };
}

async function resume(): Promise<Notice> {
  await post('/resume');
  return { text: 'The halt has ended.' };
}
