// Real servers with the real 360M model.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { modelServer } from '../../scripts/model-servers.ts';
import { checkModelServer } from '../../src/cli/doctor/model-server.ts';
import { openAlias } from '../../src/inference/pooled.ts';
import { eventually } from '../support/cli.ts';
import { tempFolder } from '../support/folder.ts';
import { needModel } from '../support/model.ts';
import { freePort } from '../support/ports.ts';
import { keptLog } from '../support/site.ts';

const SLOW = 300_000;

async function serve(context, name, args, env, readyAt) {
  const program = modelServer(name) ?? context.skip(`${name} is not installed; npm test gets it with micromamba`);
  // Its own group, since Ollama leaves the model to a child.
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: 'ignore', detached: true });
  const exited = once(child, 'exit');
  const stop = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
    return exited;
  };
  context.onTestFinished(stop);
  await eventually(async () => expect((await fetch(readyAt)).ok).toBe(true));
  return { program, stop };
}

function open(context, settings) {
  const model = openAlias({ model: 'small', timeout: SLOW, ...settings }, keptLog().log);
  context.onTestFinished(() => model.close());
  return model;
}

const turn = (grammar, more) => ({ messages: [{ role: 'user', content: 'Hi' }], grammar, maxTokens: 16, ...more });

async function keepsToItsConstraints(model) {
  const odd = await model.answer(turn('root ::= ("eco" | "a.b") " (" digit "); ^"\ndigit ::= [0-9]'));
  expect(odd.text ?? odd.why).toMatch(/^(eco|a\.b) \(\d\); \^$/);

  const pieces = [];
  const schema = { type: 'object', properties: { a: { const: 'b' } }, required: ['a'], additionalProperties: false };
  const json = await model.answer(turn('root ::= "{\\"a\\":\\"b\\"}"', { schema }), {
    onText: (it) => pieces.push(it),
  });
  expect([JSON.parse(json.text), pieces.join(''), pieces.length > 1]).toEqual([{ a: 'b' }, json.text, true]);

  const stop = new AbortController();
  const endless = turn('root ::= "[" "1,"{500}', { schema: { type: 'array', minItems: 500 }, maxTokens: 1000 });
  const stopped = await model.answer(endless, { signal: stop.signal, onText: () => stop.abort() });
  expect([stopped, model.problem()]).toEqual([{ answered: false, why: 'the turn was stopped' }, undefined]);
}

test('llama-server keeps to a grammar, wants its key, and is missed when it goes', {
  timeout: SLOW,
}, async (context) => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/v1`;
  const args = `-t 1 -c 1024 -np 1 --no-warmup --host 127.0.0.1 --port ${port} --api-key right`.split(' ');
  const server = await serve(context, 'llama-server', ['-m', needModel(context), ...args], {}, `${url}/health`);
  const model = open(context, { url, key: 'right', temperature: 0.7, top_p: 0.9 });
  await keepsToItsConstraints(model);
  expect((await open(context, { url, key: 'wrong' }).answer(turn('root ::= "a"'))).why).toMatch(/401.*"token_file"/);
  const doctor = async (key) => (await checkModelServer('m', { url, key, model: 'small', timeout: SLOW })).status;
  expect([await doctor('right'), await doctor('wrong')]).toEqual(['ok', 'warn']);

  await server.stop();
  expect((await model.answer(turn('root ::= "a"'))).why).toContain(url);
  expect(model.health()).toMatchObject([{ status: 'unhealthy', requests: 4 }]);
});

test('Ollama, which takes no grammar, keeps to the same by a schema', { timeout: SLOW }, async (context) => {
  const [folder, host] = [tempFolder(context), `127.0.0.1:${await freePort()}`];
  const env = { HOME: folder, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' };
  writeFileSync(
    join(folder, 'Modelfile'),
    `FROM ${needModel(context)}\nPARAMETER num_thread 1\nPARAMETER num_ctx 1024`,
  );
  const { program } = await serve(context, 'ollama', ['serve'], env, `http://${host}`);
  await promisify(execFile)(program, ['create', 'small'], { cwd: folder, env });
  const url = `http://${host}/v1`;
  await keepsToItsConstraints(open(context, { url }));
  expect((await open(context, { url, model: 'large' }).answer(turn('root ::= "a"'))).why).toMatch(/404.*large/);
});
