// What a host knows the site by. This is a public format.
import type { PointId } from '../../core/point.ts';

const NAMESPACE = 'spBv1.0';

export const REBIRTH = 'Node Control/Rebirth';
export const POINT_TYPES = { number: 'Double', boolean: 'Boolean', string: 'String' } as const;

export type NodeId = { group: string; node: string };
export type Verb = `${'N' | 'D'}${'BIRTH' | 'DEATH' | 'DATA' | 'CMD'}`;

export function topicOf({ group, node }: NodeId, verb: Verb, device?: string): string {
  return `${NAMESPACE}/${group}/${verb}/${node}${device === undefined ? '' : `/${device}`}`;
}

export function stateTopic(host: string): string {
  return `${NAMESPACE}/STATE/${host}`;
}

export function isTopicOf({ group, node }: NodeId, topic: string): boolean {
  const levels = topic.split('/');
  return levels[0] === NAMESPACE && levels[1] === group && levels[3] === node;
}

/** The folder of a writable point's metrics. They are the node's, so that they outlive the device's death. */
export function controlFolder(point: PointId): string {
  return `Control/${point.replace('.', '/')}`;
}
