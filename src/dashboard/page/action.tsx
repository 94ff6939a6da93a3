import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import { refresh } from './poll.ts';

const SHOWN_MS = 6000;

/** What became of an action. One that `isBad` stays until it is dismissed. */
export type Notice = { text: string; isBad?: boolean };

const notices = new EventTarget();

type ActionProps = {
  label: string;
  kind?: 'primary' | 'danger';
  /** Asked first. The form's fields go to `act`. */
  question?: ComponentChildren;
  act(form: FormData): Promise<Notice | undefined>;
};

/** A button that changes something. */
export function Action({ label, kind, question, act }: ActionProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isBusy, setBusy] = useState(false);
  async function run(form = new FormData()): Promise<void> {
    setBusy(true);
    const detail = await act(form).catch((error) => ({ text: `${label}: ${messageOf(error)}`, isBad: true }));
    notices.dispatchEvent(new CustomEvent('notice', { detail }));
    setBusy(false);
    refresh();
  }
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    dialog.current?.close();
    void run(new FormData(event.target as HTMLFormElement));
  }
  return (
    <>
      <button
        type="button"
        class={kind}
        disabled={isBusy}
        onClick={() => (question ? dialog.current?.showModal() : run())}
      >
        {label}
      </button>
      {question && (
        <dialog ref={dialog} aria-label={label}>
          <form class="stack" onSubmit={submit}>
            {question}
            <div class="row end">
              <button type="button" onClick={() => dialog.current?.close()}>
                Cancel
              </button>
              <button type="submit" class={kind ?? 'primary'}>
                {label}
              </button>
            </div>
          </form>
        </dialog>
      )}
    </>
  );
}

export function Notices(): VNode {
  const [notice, setNotice] = useState<Notice | null>(null);
  useEffect(() => {
    const hear = (event: Event): void => setNotice((event as CustomEvent<Notice | null>).detail);
    notices.addEventListener('notice', hear);
    return () => notices.removeEventListener('notice', hear);
  }, []);
  useEffect(() => {
    const timer = notice?.isBad ? undefined : setTimeout(() => setNotice(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div role="status">
      {notice && (
        <div class={`toast note ${notice.isBad ? 'bad' : 'good'}`}>
          <span>{notice.text}</span>
          <button type="button" onClick={() => setNotice(null)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
