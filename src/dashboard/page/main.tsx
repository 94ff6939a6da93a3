import { render } from 'preact';
import { Frame } from './frame.tsx';
import { SignIn } from './sign-in.tsx';
import { takeLinkedToken, token, tokenChanges } from './token.ts';
import './theme.css';
import './parts.css';
import './views.css';

function show(why = ''): void {
  const hasDaemon = document.body.dataset.daemon === 'true';
  render(token() === null ? <SignIn why={why} /> : <Frame hasDaemon={hasDaemon} />, document.body);
}

takeLinkedToken();
addEventListener('hashchange', takeLinkedToken);
tokenChanges.addEventListener('change', (event) => show((event as CustomEvent<string>).detail));
show();
