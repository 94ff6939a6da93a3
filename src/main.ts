#!/usr/bin/env node
// An installed command runs on the system's Node, and on one that is too old better-sqlite3 crashes with no message.
// So nothing is imported before this check.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major > 22 || (major === 22 && minor >= 12)) {
  if (process.argv[2] !== 'run') keepCompiledCode();
  const { main } = await (process.argv[2] === 'status'
    ? import('./cli/status-program.ts')
    : import('./cli/program.ts'));
  await main(process.argv);
} else {
  console.error(
    `gridwarden needs Node 22.12 or newer, and this is ${process.version}. In a checkout, use "npx gridwarden".`,
  );
  process.exitCode = 1;
}

/**
 * It saves a sixth of a short command's time. Node's default folder is in /tmp, where another user could put code, and
 * under sudo $HOME may be another's too.
 */
function keepCompiledCode(): void {
  try {
    const { homedir } = process.getBuiltinModule('node:os').userInfo();
    process.getBuiltinModule('node:module').enableCompileCache(`${homedir}/.cache/gridwarden-compiled`);
  } catch {
    // A user with no entry in /etc/passwd does without.
  }
}
