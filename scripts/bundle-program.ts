// Node spends more time and memory on finding and linking a thousand small modules than on their code. So the commands
// run from a bundle, in which each loads only its own chunks. The library, threads and child processes run tsc's files.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { build, type Plugin } from 'esbuild';

const ROOT = join(import.meta.dirname, '..');
/** The entry takes the place of tsc's file. Chunks lie as deep, so that `../..` is dist/ from either. */
const ENTRY = 'src/cli/program';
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
    onLoad({ filter: /^/, namespace: 'exports' }, ({ path }) => ({ contents: `module.exports = ${path};` }));
  },
};

const { outputFiles } = await build({
  absWorkingDir: ROOT,
  entryPoints: { [ENTRY]: `${ENTRY}.ts` },
  chunkNames: `${CHUNKS}/[name]-[hash]`,
  outdir: 'dist',
  bundle: true,
  splitting: true,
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
});
for (const { path, contents } of outputFiles) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}
const folder = join(ROOT, 'dist', CHUNKS);
for (const file of readdirSync(folder).map((name) => join(folder, name))) {
  if (!outputFiles.some(({ path }) => path === file)) rmSync(file);
}
