import { type Command, Option } from 'commander';
import { ORDERS, TABLES } from '../../../drivers/modbus/points/layout.ts';
import { command, group } from '../declare.ts';

export function addProfileCommands(program: Command): void {
  const profile = group(program, 'profile', 'list, show and import device profiles', 'profile list');
  command(profile, 'list', 'list the shipped profiles', 'profile list').action(async (options) =>
    (await import('./list.ts')).listProfiles(options),
  );
  command(
    profile,
    'show <name-or-file>',
    'check a profile, and show its points and how to use it',
    'profile show eastron-sdm630',
  ).action(async (name, options) => (await import('./show.ts')).showProfile(name, options));

  const importing = command(
    profile,
    'import <file>',
    "print a profile made from a Modbus register table or one of VOLTTRON's CSV files",
    'profile import meter.csv --address-base 1 --table holding --order ABCD > meter.yaml',
  );
  for (const [flag, help, choices] of [
    ['--address-base <base>', 'what the file calls wire address 0', ['0', '1', '40001']],
    ['--table <table>', 'the table of rows that name none', TABLES],
    ['--order <order>', 'the byte order of values of several registers, where rows name none', ORDERS],
    ['--scale <direction>', 'what a scale such as 10 does to the register', ['multiply', 'divide']],
    ['--decimal <mark>', 'the decimal mark, for numbers such as 1.000', ['point', 'comma']],
  ] as const) {
    importing.addOption(new Option(flag, help).choices(choices));
  }
  importing
    .option('--registry <file>', "the modbus_tk registry file that names and selects the map's points")
    .option('--skip-bad-rows', 'leave out, and list, the rows that cannot be imported exactly')
    .action(async (file, options) => (await import('./import.ts')).importFile(file, options));
}
