import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { tempFolder } from './folder.ts';
import { needProgram } from './needs.ts';

/**
 * A socat pair, with the ports `path` and `farEnd`. Given a `port`, the far end is wired to that loopback server.
 * `unplug()` hangs the port up and removes its name, and `plug()` brings a new one back under that name.
 */
export async function startSerialLine(context, { port } = {}) {
  const socat = needProgram(context, 'socat');
  const folder = tempFolder(context);
  const [path, farEnd] = [join(folder, 'ttyRS485'), join(folder, 'far-end')];
  let children = [];

  async function bridge(...addresses) {
    const child = spawn(socat, ['-d', '-d', ...addresses]);
    children.push({ child, ended: once(child, 'close') });
    let log = '';
    await new Promise((resolve, reject) => {
      child.stderr.on('data', (text) => {
        log += text;
        if (log.includes('starting data transfer loop')) resolve();
      });
      child.on('close', () => reject(new Error(`socat ended: ${log}`)));
    });
  }

  async function plug() {
    await bridge(`pty,raw,echo=0,link=${path}`, `pty,raw,echo=0,link=${farEnd}`);
    if (port) await bridge(`open:${farEnd},noctty`, `tcp:127.0.0.1:${port},nodelay`);
  }

  async function unplug() {
    for (const { child } of children) child.kill();
    await Promise.all(children.map(({ ended }) => ended));
    children = [];
  }

  context.onTestFinished(unplug);
  await plug();
  return { path, farEnd, plug, unplug };
}
