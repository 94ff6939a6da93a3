import type { VNode } from 'preact';
import { offerToken } from './token.ts';

export function SignIn({ why }: { why: string }): VNode {
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    offerToken(String(new FormData(event.target as HTMLFormElement).get('token')).trim());
  }
  return (
    <form class="card sign-in" onSubmit={submit}>
      <h1 class="row">
        <img src="/dashboard/icon.svg" alt="" width="28" height="28" /> gridwarden
      </h1>
      <label class="stack">
        Token
        <input name="token" type="password" autocomplete="current-password" required />
      </label>
      {why && (
        <p class="note bad" role="alert">
          {why}
        </p>
      )}
      <button type="submit" class="primary">
        Sign in
      </button>
      <p class="muted">
        It is in the file that <code>http.token_file</code> names, or in the link that the command printed. This tab
        keeps it until it is closed.
      </p>
    </form>
  );
}
