// Runs one row. Each has a process, so that one row's work never holds up the soak's devices.
import { rows } from './rows/index.ts';

const [name = '', forMs] = process.argv.slice(2);
// Only an exit ends the row's programs and removes its folders.
for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => process.exit(1));
const findings = await rows[name]?.(forMs ? Number(forMs) : undefined);
process.send?.(findings, () => process.exit());
