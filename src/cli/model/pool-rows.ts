import type { AliasView } from '../../inference/models.ts';

export const POOL_COLUMNS = ['ALIAS', 'INSTANCE', 'HEALTH', 'REQUESTS', 'LAST USED', 'SOURCE OR PROBLEM'];

export function poolRows(aliases: AliasView[], time: (iso: string) => string): string[][] {
  return aliases.flatMap(({ name, source, instances }) =>
    instances.length === 0
      ? [[name, '-', 'not loaded', '-', '-', source]]
      : instances.map(({ id, status, requests, last_used, problem }) => [
          name,
          String(id),
          status,
          String(requests),
          last_used ? time(last_used) : 'never',
          problem ?? source,
        ]),
  );
}
