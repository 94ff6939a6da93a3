import { expect, test } from 'vitest';
import { exampleOf, leavesOf, nameOf } from '../../scripts/reference/commands.ts';
import { routes } from '../../src/api/routes.ts';
import { createProgram } from '../../src/cli/program.ts';
import { builtInTools } from '../../src/tools/index.ts';
import { blocks, matches } from './manual.ts';

const COMMANDS = leavesOf(createProgram());

/** The commands of a shell script, each as its words, with the script's own variables filled in. */
function commandsIn(script) {
  const variables = Object.fromEntries([...script.matchAll(/^(\w+)="(.*)"$/gm)].map(([, name, text]) => [name, text]));
  const text = script.replaceAll('\\\n', ' ').replace(/\$(\w+)/g, (all, name) => variables[name] ?? all);
  const commands = [[]];
  for (const [word] of text.matchAll(/#.*|\n|(?:'[^']*'|"[^"]*"|[^\s'"])+/g)) {
    if (/^(#|\n|[|>&;]+$)/.test(word)) commands.push([]);
    else commands.at(-1).push(word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
  }
  return commands;
}

/** The arguments of each call of a program in the manual's shell blocks. */
function callsOf(program) {
  return blocks('sh', 'console').flatMap(({ language, text, where }) => {
    const script = language === 'sh' ? text : text.replace(/^(\$ |.*$)/gm, '');
    return commandsIn(script).flatMap((words) => {
      const [first, ...args] = words.slice(words.findIndex((word) => !/^(sudo|npx|\w+=.*)$/.test(word)));
      return first?.split('/').at(-1) === program ? { where, args } : [];
    });
  });
}

/** Parses as the real command does, and runs nothing. A tool's input goes through its schema. */
function parse(args) {
  const program = createProgram();
  const silence = (command) => command.configureOutput({ writeOut() {}, writeErr() {} }).commands.forEach(silence);
  silence(program);
  for (const command of leavesOf(program)) {
    command.action((name, options) => {
      if (nameOf(command) !== 'tool call' || name.includes('__')) return;
      const tool = builtInTools.find((each) => each.name === name) ?? expect.fail(`there is no tool ${name}`);
      tool.input.parse(options.input?.value ?? {});
    });
  }
  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (error.exitCode !== 0) throw error;
  }
}

function faultsOf(calls, check) {
  return calls.flatMap(({ where, args }) => {
    try {
      check(args);
      return [];
    } catch (error) {
      return { where, line: args.join(' '), code: error.code, message: error.message };
    }
  });
}

test('every command line in the manual parses, and a wrong one would not', () => {
  const calls = callsOf('gridwarden');
  expect(calls.length).toBeGreaterThan(COMMANDS.length);
  expect(faultsOf(calls, parse)).toEqual([]);
  const wrong = ['stat', 'audit --since 5', 'halt --force', 'set x', `tool call power_flow --input '{"open":1}'`];
  expect(
    faultsOf(
      commandsIn(wrong.join('\n')).map((args) => ({ args })),
      parse,
    ),
  ).toHaveLength(wrong.length);
});

test('every command that the text names exists, with its flags', () => {
  const named = matches(/`(?:npx )?gridwarden (?<line>[^`…]+)`/g);
  const calls = named.map(({ where, line }) => ({ where, args: commandsIn(line.replaceAll('\n', ' '))[0] }));
  const isOnlyCutShort = ({ code }) => /^commander\.(help|missingArgument|missingMandatoryOptionValue)$/.test(code);
  expect(calls.length).toBeGreaterThan(20);
  expect(faultsOf(calls, parse).filter((fault) => !isOnlyCutShort(fault))).toEqual([]);
});

test('every request of curl in the manual has a route that takes its body', () => {
  function request(args) {
    const [, path] = args.find((word) => word.includes('/api/v1/')).split('/api/v1');
    const after = (flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
    const method = after('-X')?.toLowerCase() ?? (after('-d') ? 'post' : 'get');
    const fits = (route) => new RegExp(`^${route.path.replace(/:\w+/g, '[^/]+')}(\\?|$)`).test(path);
    const { body, documentedBody = body } = routes.find((route) => route.method === method && fits(route));
    documentedBody?.parse(JSON.parse(after('-d') ?? '{}'));
  }
  const calls = callsOf('curl').filter(({ args }) => args.some((word) => word.includes('/api/v1/')));
  expect(calls.length).toBeGreaterThan(2);
  expect(faultsOf(calls, request)).toEqual([]);
});

test('each command has --json and an example of its own, and each flag a help text', () => {
  const lacking = COMMANDS.filter(
    (command) =>
      !exampleOf(command)?.startsWith(`gridwarden ${nameOf(command)}`) ||
      !command.options.some(({ long }) => long === '--json') ||
      command.options.some(({ description }) => !description),
  );
  expect(lacking.map(nameOf)).toEqual([]);
});

test('a flag takes the same kind of value wherever it stands', () => {
  const flags = Map.groupBy(
    COMMANDS.flatMap(({ options }) => options),
    ({ long }) => long,
  );
  const kinds = ([, options]) => new Set(options.map(({ flags }) => flags)).size;
  // These are where something starts and ends: a time, a day of any year, or for `simulate setup` a file.
  expect([...flags].filter((flag) => kinds(flag) > 1).map(([long]) => long)).toEqual(['--from', '--to']);
});
