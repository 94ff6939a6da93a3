import type { Row } from '../findings.ts';
import { command } from './command.ts';
import { cpu } from './cpu.ts';
import { polls } from './polls.ts';
import { query } from './query.ts';
import { scale } from './scale.ts';
import { soak } from './soak.ts';
import { start, status } from './start.ts';
import { stored } from './stored.ts';
import { year } from './year.ts';

export const rows: Record<string, Row> = { cpu, soak, scale, stored, command, polls, query, start, status, year };
