#!/usr/bin/env node
// An installed command runs on the system's Node, and on one that is too old better-sqlite3 crashes with no message.
// So nothing is imported before this check.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major > 22 || (major === 22 && minor >= 12)) {
  const { main } = await import('./cli/program.ts');
  await main(process.argv);
} else {
  console.error(
    `gridwarden needs Node 22.12 or newer, and this is ${process.version}. In a checkout, use "npx gridwarden".`,
  );
  process.exitCode = 1;
}
