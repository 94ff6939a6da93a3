import { readPoints, readTrend } from './points.ts';
import type { Tool } from './tool.ts';

// biome-ignore format: one line for each tool
export const builtInTools: readonly Tool[] = [
  readPoints,
  readTrend,
];
