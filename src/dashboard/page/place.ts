// Where on the dashboard the reader is. It is all in the address, so a link, a reload and the back button keep it.
import { useEffect, useState } from 'preact/hooks';

export function go(address: string): void {
  history.pushState(null, '', address);
  dispatchEvent(new PopStateEvent('popstate'));
  scrollTo(0, 0);
}

export function useAddress(): URL {
  const [href, setHref] = useState(location.href);
  useEffect(() => {
    const update = (): void => setHref(location.href);
    addEventListener('popstate', update);
    return () => removeEventListener('popstate', update);
  }, []);
  return new URL(href);
}

/** Like `useState`, for one key of the query. */
export function useQuery(key: string, usual = ''): [string, (value: string) => void] {
  function set(value: string): void {
    const address = new URL(location.href);
    if (value === usual) address.searchParams.delete(key);
    else address.searchParams.set(key, value);
    history.replaceState(null, '', address);
    dispatchEvent(new PopStateEvent('popstate'));
  }
  return [useAddress().searchParams.get(key) ?? usual, set];
}
