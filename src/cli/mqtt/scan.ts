import { Document, isScalar, visit, YAMLMap } from 'yaml';
import { freeName } from '../../../drivers/mqtt/free-name.ts';
import type { ProbeRequest } from '../../../drivers/mqtt/probe.ts';
import type { FoundDevice, ScanResult } from '../../../drivers/mqtt/scan.ts';
import { siteFilePath } from '../../config/location.ts';
import { withPlainKeys } from '../../config/profiles.ts';
import { openYaml } from '../../config/yaml-file.ts';
import { listSome, plural, printable } from '../../core/text.ts';
import { print, printJson, type SiteOptions } from '../output.ts';
import { probe } from '../probe.ts';

type NamedDevice = Omit<FoundDevice, 'label'> & { id: string };

export async function scan(options: SiteOptions & { broker?: string; for: string }): Promise<void> {
  const request: ProbeRequest = { action: 'scan', broker: options.broker, for: options.for };
  if (!options.json) console.error(`listening for ${options.for}`);
  for await (const result of probe<ScanResult>('mqtt', request, options)) {
    const devices = named(result.devices, idsInSiteFile(options));
    if (options.json) printJson({ ...result, devices });
    else print(...summary(result).map((line) => `# ${line}`), ...siteBlock(devices));
  }
}

/** A driver knows only its own devices, and an id must differ from all. */
function idsInSiteFile({ config }: SiteOptions): string[] {
  return Object.keys(withPlainKeys(Object(openYaml(siteFilePath(config)).content)).devices ?? {});
}

export function named(devices: FoundDevice[], ids: string[]): NamedDevice[] {
  const taken = new Set(ids);
  return devices.map(({ label, ...device }) => {
    const id = freeName(label, 'device', (name) => taken.has(name));
    taken.add(id);
    return { id, ...device };
  });
}

function summary({ broker, topics, devices, configured, silent, incomplete }: ScanResult): string[] {
  const lines = [`${plural(devices.length, 'new device')} among ${plural(topics, 'topic')} on the broker ${broker}.`];
  if (configured.length > 0) lines.push(`Already in the site file: ${listSome(configured, 16)}.`);
  if (silent.length > 0) lines.push(`Announced, but with no values so far: ${listSome(silent, 16)}.`);
  if (silent.length > 0 || topics === 0) lines.push('A device may report only every few minutes; try --for 6m.');
  if (incomplete) lines.push('There was more than a scan can hold; "mqtt trace" with a topic filter shows the rest.');
  return lines;
}

/** Lines of YAML. Every value is in double quotes, where the escapes that `print` adds mean what they replace. */
export function siteBlock(devices: NamedDevice[]): string[] {
  if (devices.length === 0) return [];
  const document = new Document();
  const entries = new YAMLMap();
  for (const { id, description, offline, entry, samples } of devices) {
    const key = document.createNode(id);
    const about = description ?? 'No profile fits. Keep the points that you need, and check their units.';
    key.commentBefore = printable(` ${about}${offline ? ' (reported offline)' : ''}`);
    const node = document.createNode(entry, { aliasDuplicateObjects: false });
    visit(node, {
      Pair(_, { key: name, value }, ancestors) {
        // An offered point, which reads best on one line.
        if (ancestors.length < 3 || !(value instanceof YAMLMap) || !isScalar(name)) return;
        value.flow = true;
        if (Object.hasOwn(samples, String(name.value))) value.comment = ` ${samples[String(name.value)]}`;
      },
    });
    entries.set(key, node);
  }
  document.set('devices', entries);
  return document
    .toString({ lineWidth: 0, defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' })
    .trimEnd()
    .split('\n');
}
