// Node spends more time and memory on finding and linking a thousand small modules than on their code. So the commands
// run from a bundle, in which each loads only its own chunks. So does the store thread. The rest runs tsc's files.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const ROOT = join(import.meta.dirname, '..');
/** An entry takes the place of tsc's file. Chunks lie as deep, so that `../..` is dist/ from either. */
const CHUNKS = 'src/chunks';
/** These find a native or WebAssembly file beside themselves. */
const NATIVE = ['better-sqlite3', 'serialport', 'koffi', 'highs', 'node-llama-cpp'];
/** Large, and of no use to most runs. mqtt needs the last two only for transports that we do not offer. */
const SELDOM_USED = ['@modelcontextprotocol/*', 'aedes', 'ws', 'socks'];

function forBundle(path: string): string {
  const built = JSON.stringify(`../../${relative(ROOT, path).replace(/\.ts$/, '.js')}`);
  return (
    readFileSync(path, 'utf8')
      .replaceAll('createRequire(import.meta.url)(', 'require(')
      // Each module still finds its threads and files from where tsc has put it.
      .replaceAll('import.meta.url', `new URL(${built}, import.meta.url).href`)
      .replaceAll('import.meta.dirname', `require('node:path').join(import.meta.dirname, ${built}, '..')`)
      // To import a CommonJS package, Node first loads a parser that looks for its exports.
      .replace(/^import Sqlite\b.*/m, "const Sqlite = require('better-sqlite3');")
      // Only in this form can esbuild leave out what is not used of zod, such as its translations.
      .replace("import { z } from 'zod'", "import * as z from 'zod'")
  );
}

const gridwarden: Plugin = {
  name: 'gridwarden',
  setup({ onLoad, onResolve }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: forBundle(path), loader: 'ts' }));
    // To import one of Node's modules reads all of its exports, and those of node:http load the whole of `fetch`.
    onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
      isBuiltin(path) && kind === 'import-statement' ? { namespace: 'exports', path: `require('${path}')` } : undefined,
    );
    // modbus-serial would load the native serial driver at once, for ports of its own that we never use.
    onResolve({ filter: /^serialport$/ }, ({ importer }) =>
      importer.includes('/modbus-serial/') ? { namespace: 'exports', path: '{}' } : undefined,
    );
    // These parts of prom-client, which we do not use, would load OpenTelemetry, node:https and node:cluster.
    onResolve({ filter: /^\.\/lib\/(defaultMetrics|pushgateway|cluster)$/ }, ({ importer }) =>
      importer.includes('/prom-client/') ? { namespace: 'exports', path: '{}' } : undefined,
    );
    // The MQTT library's tracing is a seventh of a poll's garbage, even while it is off.
    onResolve({ filter: /^debug$/ }, () => ({ namespace: 'exports', path: '() => () => {}' }));
    onLoad({ filter: /^/, namespace: 'exports' }, ({ path }) => ({ contents: `module.exports = ${path};` }));
  },
};

/** Leaves out what the other commands would load. */
const statusAlone: Plugin = {
  name: 'status',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ path, kind }) =>
      kind === 'dynamic-import' && path !== './status.ts' ? { path, external: true } : undefined,
    ),
};

const SHARED = {
  absWorkingDir: ROOT,
  outdir: 'dist',
  outbase: '.',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node22',
  // Node keeps the text in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 120,
  external: [...NATIVE, ...SELDOM_USED],
  plugins: [gridwarden],
  // For the libraries that are CommonJS.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  write: false,
} satisfies BuildOptions;

const bundles = await Promise.all([
  build({ ...SHARED, entryPoints: ['src/cli/program.ts'], splitting: true, chunkNames: `${CHUNKS}/[name]-[hash]` }),
  build({ ...SHARED, entryPoints: ['src/cli/status-program.ts'], plugins: [gridwarden, statusAlone] }),
  build({ ...SHARED, entryPoints: ['src/store/thread.ts'] }),
]);
const outputFiles = bundles.flatMap(({ outputFiles }) => outputFiles ?? []);
for (const { path, contents } of outputFiles) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}
const folder = join(ROOT, 'dist', CHUNKS);
for (const file of readdirSync(folder).map((name) => join(folder, name))) {
  if (!outputFiles.some(({ path }) => path === file)) rmSync(file);
}
