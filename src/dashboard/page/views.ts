import type { ComponentType } from 'preact';
import { Agents } from './agents.tsx';
import { Decisions } from './decisions.tsx';
import { Live } from './live.tsx';
import { Reliability } from './reliability.tsx';
import { Simulations } from './simulations.tsx';

/** `path` follows /dashboard. A view that `needsDaemon` may call `useSite`. */
export type View = { path: string; title: string; needsDaemon: boolean; Content: ComponentType };

// biome-ignore format: one line for each view
export const VIEWS: View[] = [
  { path: '', title: 'Live', needsDaemon: true, Content: Live },
  { path: '/agents', title: 'Agents', needsDaemon: true, Content: Agents },
  { path: '/decisions', title: 'Decisions', needsDaemon: true, Content: Decisions },
  { path: '/reliability', title: 'Reliability', needsDaemon: true, Content: Reliability },
  { path: '/simulations', title: 'Simulations', needsDaemon: false, Content: Simulations },
];
