import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { siteOnDisk } from '../support/cli.ts';

const startOf = ({ pid }) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');

test('run starts anew with a small heap, in the same process, and logs in the zone of the site', async (context) => {
  const site = siteOnDisk(context, { site: { id: 'plant', timezone: 'Asia/Tokyo' } });
  const hourIn = () => String((new Date().getUTCHours() + 9) % 24).padStart(2, '0');
  const before = hourIn();
  const daemon = await site.run([], { TZ: 'America/Lima' });
  expect(startOf(daemon)).toContain('--max-semi-space-size=2');
  expect(daemon.stderr).toMatch(new RegExp(`^(${before}|${hourIn()}):\\d\\d:\\d\\d INFO .* process ${daemon.pid}\n`));
  expect(await daemon.stop()).toBe(0);
});

test('a young heap that the user has sized is left alone', async (context) => {
  const daemon = await siteOnDisk(context, {}).run([], { NODE_OPTIONS: '--max_semi_space_size=16' });
  expect(startOf(daemon).join(' ')).not.toContain('semi-space');
});
