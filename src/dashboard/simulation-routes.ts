// The runs of one data folder, for the page. These routes only read, need no daemon, and are no public API.
import { Hono } from 'hono';
import { z } from 'zod';
import { parseExactly } from '../core/parse.ts';
import { readCurves } from '../simulation/curves.ts';
import { findRun, lineOf, overview } from '../simulation/overview.ts';
import { Runs } from '../simulation/runs.ts';

const curvesQuery = z.object({ from: z.coerce.number().int().nonnegative().default(0), zone: z.string().default('') });

/** To be mounted behind the token. With no `dataDir`, they are the runs of the user's default folder. */
export function simulationRoutes(dataDir: string | undefined): Hono {
  const runs = new Runs(dataDir);
  return new Hono()
    .get('/', async (c) => c.json({ folder: runs.root, runs: (await runs.list()).map(lineOf).reverse() }))
    .get('/:id', async (c) => c.json(await overview(runs, c.req.param('id'), c.req.query('against') || undefined)))
    .get('/:id/curves', async (c) => {
      const { from, zone } = parseExactly(curvesQuery, c.req.query());
      const { run_id } = findRun(await runs.list(), c.req.param('id'));
      return c.json(await readCurves(runs.folder(run_id), from, zone));
    });
}
