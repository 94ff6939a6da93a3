// The token lasts as long as the tab. It is no cookie, which a browser would send to every port of the host.
const KEY = 'token';

export const tokenChanges = new EventTarget();

export function token(): string | null {
  return sessionStorage.getItem(KEY);
}

/** With null, the page asks for one, and says `why`. */
export function setToken(text: string | null, why = ''): void {
  if (text === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, text);
  tokenChanges.dispatchEvent(new CustomEvent('change', { detail: why }));
}

/** What no daemon accepts is not sent: a header cannot hold every character. */
export function offerToken(text: string): void {
  const isWellFormed = /^[!-~]{16,512}$/.test(text);
  setToken(isWellFormed ? text : null, isWellFormed ? '' : 'A token is 16 to 512 ASCII characters with no space.');
}

/** Takes a link's token out of the address bar. */
export function takeLinkedToken(): void {
  const linked = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (linked === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  offerToken(linked);
}
