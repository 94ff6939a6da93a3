import { expect, test } from 'vitest';
import { eventually, gridwarden, launch } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { needModel } from '../support/model.ts';

test('ask answers from a running daemon, and writes only with --yes', async (context) => {
  const demo = launch(context, ['demo', '--no-model']);
  await eventually(() => expect(demo.stdout).toContain('Ctrl-C'));
  const [, file] = /The site file is (\S+)\. /.exec(demo.stdout);
  const cli = (...args) => gridwarden([...args, '--config', file]);

  expect(await cli('ask', 'Why is the lobby cold?')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^lobby is at [\d.]+ °C/),
  });
  expect(await cli('ask', 'set the lobby to 70 °F for 9 hours')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('NOT WRITTEN'),
  });
  expect((await cli('audit')).stdout).not.toContain('21.1');
  expect(await cli('ask', '--yes', 'set the lobby to 70 °F for 9 hours')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('lobby.heating = 21.1 °C confirmed'),
  });
  await demo.stop('SIGINT');
}, 120_000);

test('model eval scores the real model on a few of the requests', async (context) => {
  const args = ['model', 'eval', needModel(context), '--one-in', '25', '--threads', '1', '--json'];
  const { code, stdout } = await gridwarden(args, { GRIDWARDEN_CACHE: tempFolder(context) });
  expect(code).toBe(0);
  const { right, of, wrong_changes, by_model } = JSON.parse(stdout);
  expect(of).toBeGreaterThanOrEqual(8);
  expect(right / of).toBeGreaterThanOrEqual(0.7);
  expect(by_model.of).toBeGreaterThanOrEqual(2);
  expect(wrong_changes).toBe(0);
}, 300_000);
