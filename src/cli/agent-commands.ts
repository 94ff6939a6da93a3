import { type Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../core/errors.ts';
import { LOG_LEVELS } from '../core/log.ts';
import { duration, group, siteCommand } from './declare.ts';

function json(text: string): { value: unknown } {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    throw new InvalidArgumentError(`Expected JSON, such as '{"zone":"lobby"}' or '"some text"': ${messageOf(error)}`);
  }
}

export function addAgentCommands(program: Command): void {
  const code = () => import('./agent.ts');
  const agent = group(program, 'agent', 'start, watch and steer agents', 'agent status comfort');
  const summary = 'start an agent in the running daemon; it writes as api:<id>';
  siteCommand(agent, 'run <type>', summary, 'agent run energy --id annex --settings annex.yaml')
    .option('--id <id>', 'its name (default: the type and a random ending)')
    .option('--settings <file>', 'YAML or JSON: an entry as under `agents` in the site file, or just its `config`')
    .action(async (type, options) => (await code()).runAgent(type, options));
  siteCommand(agent, 'list', 'list the agents', 'agent list').action(async (options) =>
    (await code()).listAgents(options),
  );
  siteCommand(
    agent,
    'status <id>',
    "show an agent's last decision, grants, state and checkpoints",
    'agent status comfort',
  ).action(async (id, options) => (await code()).showAgent(id, options));
  siteCommand(agent, 'logs <id>', "show an agent's log, or follow it", 'agent logs comfort --follow')
    .option('--limit <lines>', 'how many past lines', '100')
    .addOption(program.createOption('--level <level>', 'the least level').choices(LOG_LEVELS).default('info'))
    .option('--follow', 'go on with new lines')
    .option('--events', 'follow the events of its runs instead')
    .action(async (id, options) => (await import('./agent-streams.ts')).showLogs(id, options));
  siteCommand(agent, 'decisions <id>', "show an agent's decisions and their verdicts", 'agent decisions comfort --full')
    .option('--since <duration>', 'how far back', duration, '1h')
    .option('--full', 'add the inputs, candidates and proposals of each')
    .action(async (id, options) => (await import('./decisions.ts')).decisions(id, options));
  siteCommand(agent, 'trigger <id>', 'run an agent now, and show what it does', 'agent trigger comfort')
    .option('--input <json>', 'what to give the run', json)
    .action(async (id, options) => (await import('./agent-streams.ts')).trigger(id, options));
  for (const [action, what] of [
    ['pause', 'keep an agent from running; its leases run out'],
    ['resume', 'start a paused, stopped, completed or failing agent again'],
  ] as const) {
    siteCommand(agent, `${action} <id>`, what, `agent ${action} comfort`).action(async (id, options) =>
      (await code()).steerAgent(action, id, options),
    );
  }
  siteCommand(agent, 'stop <id>', 'stop an agent, and end its leases', 'agent stop comfort')
    .option('--forget', 'also remove one that is not in the site file, with its state, memories and log')
    .action(async (id, options) => (await code()).stopAgent(id, options));
  for (const [action, what] of [
    ['checkpoint', "save an agent's state under a name"],
    ['rollback', "restore an agent's state from a checkpoint; this undoes no write"],
  ] as const) {
    siteCommand(agent, `${action} <id> <name>`, what, `agent ${action} comfort before-winter`).action(
      async (id, name, options) => (await code()).useCheckpoint(action, id, name, options),
    );
  }
}

export function addToolCommands(program: Command): void {
  const code = () => import('./tool.ts');
  const tool = group(program, 'tool', 'list and call the tools that agents use', 'tool list');
  siteCommand(tool, 'list [name]', "list the tools, or show one's input and output", 'tool list read_trend')
    .option('--calls', 'list the last calls instead')
    .action(async (name, options) => (await code()).listTools(name, options));
  siteCommand(tool, 'call <name>', 'call a tool', `tool call read_points --input '{"match":"lobby.*"}'`)
    .option('--input <json>', "the tool's input", json)
    .option('--network <file>', 'a network to work on, with no daemon')
    .option('--series <file>', 'a CSV with a time column to work on, with no daemon')
    .option('--column <name>', 'the column of the series')
    .action(async (name, options) => (await code()).callTool(name, options));
  siteCommand(program, 'mcp', 'serve the site to an MCP client on standard input and output', 'mcp --config site.yaml')
    .option('--data-dir <folder>', 'where simulation runs are kept (default: ~/.local/state/gridwarden)')
    .action(async (options) => (await import('./mcp.ts')).mcp(options));
}
