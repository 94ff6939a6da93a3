import { connect, defineAgent, defineTool, z } from 'gridwarden';

// A tool only reads or computes. zod checks what goes in and what comes out.
const setpointFor = defineTool({
  name: 'setpoint_for',
  description: 'The colder the room, the higher its setpoint.',
  input: z.object({ air_c: z.number() }),
  output: z.object({ setpoint_c: z.number() }),
  run: ({ air_c }) => ({ setpoint_c: air_c < 12 ? 22 : 20 }),
});

export const frostGuard = defineAgent({
  id: 'frost-guard',
  every: '1m',
  reads: ['lobby.temperature'],
  writes: ['lobby.setpoint'],
  tools: [setpointFor],
  state: { cold_runs: 0 },

  async run({ readNumber, call, propose, state, log }) {
    const air_c = readNumber('lobby.temperature');
    // With no proposal the lease runs out, and the setpoint falls back.
    if (air_c === undefined) return 'no fresh reading';
    if (air_c >= 19) return 'warm enough';

    const { setpoint_c } = await call(setpointFor, { air_c });
    const objections = await propose({ 'lobby.setpoint': setpoint_c }, `the lobby is at ${air_c} °C`);
    for (const { message } of objections) log.warn(message);
    state.cold_runs++;
    return `asked for ${setpoint_c} °C`;
  },
});

if (process.argv[1] === import.meta.filename) {
  const site = await connect({ config: process.argv[2], agents: [frostGuard] });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, site.close);
  const { result, records } = await site.result(frostGuard);
  console.log(result, ...records.map(({ verdict, outcome }) => `(${verdict}, ${outcome})`));
}
