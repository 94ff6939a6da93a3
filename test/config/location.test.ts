import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { localTime } from '../../src/cli/output.ts';
import { locateSite, socketPath } from '../../src/config/location.ts';
import { tempFolder } from '../support/folder.ts';

test.for([
  ['block style', 'devices:\n  a:\n    data_dir: no\n# note\nsite:\n\n  timezone: Asia/Tokyo\ndata_dir:\n  here\n'],
  ['Windows line ends and capitals', 'Devices:\r\n  a: 1\r\nSite:\r\n  Timezone: Asia/Tokyo\r\nData-Dir: here\r\n'],
  ['JSON', '{\n"devices":\n  {},\n"site": { "timezone": "Asia/Tokyo" },\n  "data_dir": "here" }'],
  ['an anchor in another section', 'zones:\n  a: &zone Asia/Tokyo\nsite: { timezone: *zone }\ndata_dir: here'],
  ['a slip in another section', 'devices:\n  a: { b: [\nsite: { timezone: Asia/Tokyo }\ndata_dir: here'],
])('a command finds the daemon of a file with %s', ([, text], context) => {
  const folder = tempFolder(context);
  for (const name of ['here', 'data']) {
    mkdirSync(join(folder, name));
    writeFileSync(socketPath(join(folder, name)), '');
  }
  writeFileSync(join(folder, 'site.yaml'), text);
  expect(locateSite(join(folder, 'site.yaml'))).toEqual({ dataDir: join(folder, 'here'), timezone: 'Asia/Tokyo' });
});

test("times are shown as Intl has them, also under a zone's other names", () => {
  const times = ['2027-01-15T23:30:05.900Z', '2027-03-28T00:59:59Z', '2027-03-28T01:00:00Z', '2027-07-01T12:00:00Z'];
  const zones = Intl.supportedValuesOf('timeZone').filter((_, index) => index % 8 === 0);
  for (const timeZone of [...zones, 'Europe/Berlin', 'europe/berlin', 'US/Eastern', '+05:30', 'UTC']) {
    const format = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'medium', timeZone });
    expect(times.map(localTime(timeZone)), timeZone).toEqual(times.map((time) => format.format(new Date(time))));
  }
});
