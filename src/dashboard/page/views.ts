import type { ComponentType } from 'preact';

/** `path` follows /dashboard. A view that `needsDaemon` may call `useSite`. */
export type View = { path: string; title: string; needsDaemon: boolean; Content: ComponentType };

// biome-ignore format: one line for each view
export const VIEWS: View[] = [
];
