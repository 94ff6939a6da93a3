// Declares every command. Each one's code is loaded only when it runs, so that looking at a site stays quick.
import { Command, CommanderError } from 'commander';
import { Failure } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { packageVersion } from '../host/folders.ts';
import { addAgentCommands, addToolCommands } from './agent-commands.ts';
import { addAskCommand } from './ask/commands.ts';
import { CONFIG_HELP, command, duration, siteCommand } from './declare.ts';
import { addDemandCommands } from './demand/commands.ts';
import { addFaultCommands } from './fault/commands.ts';
import { addModbusCommands } from './modbus/commands.ts';
import { addModelCommands } from './model/commands.ts';
import { addMqttCommands } from './mqtt/commands.ts';
import { addNoteCommands } from './note/commands.ts';
import { addProfileCommands } from './profile/commands.ts';
import { addSimulate } from './simulate/commands.ts';

function addStart(program: Command): void {
  program.commandsGroup('Start:');
  command(program, 'demo', 'control a simulated building or feeder, or a building in EnergyPlus', 'demo --for 60s')
    .addArgument(program.createArgument('[scene]', 'what to simulate').choices(['building', 'feeder', 'energyplus']))
    .option('--for <duration>', 'stop after this long', duration)
    .option('--pace <duration>', 'for energyplus: wait this long after each timestep (default: 20ms)', duration)
    .option('--llm <file>', "a GGUF model (default: $GRIDWARDEN_MODEL, then the checkout's)")
    .option('--no-model', 'run without a model')
    .action(async (scene, options) => (await import('./demo/demo.ts')).demo(scene, options));
  siteCommand(program, 'init', 'write a commented site file, in shadow mode', 'init --config site.yaml').action(
    async (options) => (await import('./init.ts')).init(options),
  );
  siteCommand(program, 'check', 'check a site file, and touch no device', 'check --config site.yaml').action(
    async (options) => (await import('./check.ts')).check(options),
  );
  siteCommand(
    program,
    'doctor',
    'check this machine, its ports and its brokers, and say how to mend them',
    'doctor',
  ).action(async (options) => (await import('./doctor/doctor.ts')).doctor(options));
  siteCommand(program, 'run', 'run the daemon until SIGTERM or Ctrl-C', 'run --config site.yaml').action(
    async (options) => {
      (await import('../host/small-heap.ts')).startWithSmallHeap();
      await (await import('./run.ts')).run(options);
    },
  );
}

function addLook(program: Command): void {
  program.commandsGroup('Look:');
  siteCommand(program, 'status', 'show mode, devices, leases and agents', 'status').action(async (options) =>
    (await import('./status.ts')).status(options),
  );
  siteCommand(program, 'points [glob]', 'show present values, with quality and time', "points 'lobby.*'")
    .option('--watch', 'keep showing them')
    .option('--csv', "print the site file's point list, for a SCADA integrator")
    .action(async (glob, options) => (await import('./points.ts')).points(glob, options));
  siteCommand(
    program,
    'history <point>',
    "show a point's stored readings",
    'history lobby.temperature --since 2h --csv',
  )
    .option('--since <duration>', 'how far back', duration, '1h')
    .option('--every <duration>', 'show min, mean, max and count for periods of this length', duration)
    .addOption(program.createOption('--csv', 'print CSV').conflicts('json'))
    .action(async (point, options) => (await import('./history.ts')).history(point, options));
  siteCommand(program, 'audit', 'show requests, refusals and fallbacks', 'audit --point lobby.setpoint --since 7d')
    .option('--point <point>', 'only those for this point')
    .option('--since <duration>', 'how far back', duration, '1h')
    .action(async (options) => (await import('./audit.ts')).audit(options));
  siteCommand(program, 'explain <point>', 'say why a point is as it is', 'explain lobby.setpoint').action(
    async (point, options) => (await import('./explain.ts')).explain(point, options),
  );
  siteCommand(program, 'report', 'sum up each zone, to decide on going live', 'report --since 7d')
    .option('--since <duration>', 'how far back', duration, '7d')
    .action(async (options) => (await import('./report.ts')).report(options));
  const alarms = siteCommand(program, 'alarms', 'list alarms, or acknowledge one', 'alarms ack too-cold');
  alarms
    .addArgument(program.createArgument('[ack]', 'acknowledge the alarm that follows').choices(['ack']))
    .argument('[id]', "the alarm's id")
    .action(async (ack, id, options) => {
      if (ack && id === undefined) alarms.error("error: missing required argument 'id'");
      await (await import('./alarms.ts')).alarms(id, options);
    });
}

function addAct(program: Command): void {
  program.commandsGroup('Act:');
  siteCommand(
    program,
    'set <point> <value>',
    'ask for a value, for a time',
    'set lobby.setpoint 22 --for 30m --reason "cold"',
  )
    .option('--for <duration>', "how long to hold it (default: the point's default_hold)", duration)
    .option('--reason <text>', 'why, for the audit trail')
    .option('--ramp', 'take the legal steps to a far value, waiting between them')
    .option('--dry-run', 'show the verdict, and write nothing')
    .action(async (point, value, options) => (await import('./set.ts')).set(point, value, options));
  siteCommand(program, 'release <point>', 'end your lease on a point', 'release lobby.setpoint').action(
    async (point, options) => (await import('./set.ts')).release(point, options),
  );
  for (const how of ['approve', 'deny'] as const) {
    siteCommand(
      program,
      `${how} <id>`,
      `${how} a request that waits; the start of its id will do`,
      `${how} 3f2a9c1e`,
    ).action(async (id, options) => (await import('./set.ts')).answer(how, id, options));
  }
  siteCommand(
    program,
    'halt',
    'apply all fallbacks and refuse every writer, even with the daemon down',
    'halt --reason "leak"',
  )
    .option('--reason <text>', 'why, for the audit trail')
    .action(async (options) => (await import('./halt.ts')).halt(options));
  siteCommand(program, 'resume', 'end a halt', 'resume').action(async (options) =>
    (await import('./halt.ts')).resume(options),
  );
  siteCommand(program, 'reload', 'apply a changed site file, without a restart', 'reload').action(async (options) =>
    (await import('./reload.ts')).reload(options),
  );
  siteCommand(program, 'backup <file>', 'copy history, audit trail and state to a new file', 'backup site.db').action(
    async (file, options) => (await import('./backup.ts')).backup(file, options),
  );
  addFaultCommands(program);
}

function addGuide(program: Command): void {
  program.commandsGroup('Guide:');
  addNoteCommands(program);
  addDemandCommands(program);
}

function addCommission(program: Command): void {
  program.commandsGroup('Commission:');
  addModbusCommands(program);
  addMqttCommands(program);
  addProfileCommands(program);
}

function addAgents(program: Command): void {
  program.commandsGroup('Agents:');
  addAgentCommands(program);
  program.commandsGroup('Tools and models:');
  addToolCommands(program);
  addAskCommand(program);
  addModelCommands(program);
}

/** To declare them all takes a while, so it stops at the group that has the `wanted` command. */
export function createProgram(wanted?: string): Command {
  const program = new Command('gridwarden')
    .description('Reads meters and thermostats, and lets agents act on them only through a safety envelope.')
    .version(packageVersion())
    .option('--config <file>', CONFIG_HELP)
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  for (const add of [addStart, addLook, addAct, addGuide, addCommission, addAgents, addSimulate]) {
    add(program);
    if (program.commands.some((own) => own.name() === wanted)) return program;
  }
  program.commandsGroup('More:').helpCommand(true);
  return program;
}

export async function main(argv: string[]): Promise<void> {
  try {
    await createProgram(argv[2]).parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else if (error instanceof Failure) {
      console.error(error.message.split('\n').map(printable).join('\n'));
      process.exitCode = error.exitCode;
    } else {
      throw error;
    }
  }
}
