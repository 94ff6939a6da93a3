import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Failure, InvalidInput } from '../../core/errors.ts';
import { suggestion } from '../../core/suggest.ts';
import { download, sha256Of } from '../../host/download.ts';
import { cacheFolder } from '../../host/folders.ts';
import { findOnHub } from '../../host/hub.ts';
import { print, printJson } from '../output.ts';
import { KNOWN_MODELS } from './catalogue.ts';

type Options = { dir?: string; sha256?: string; json?: boolean };

/** `OWNER/REPOSITORY/FILE`, or the address of that file's page on the hub. */
const ON_HUB =
  /^(?:hf:|(?:https:\/\/)?(?:huggingface|hf)\.co\/)?(\w[\w.-]*\/\w[\w.-]*)\/(?:(?:blob|resolve)\/main\/)?([^?]+)/;

export const modelFolder = (flag: string | undefined): string => resolve(flag ?? join(cacheFolder(), 'models'));

export async function pullModel(typed: string | undefined, options: Options): Promise<void> {
  const stated = options.sha256?.trim().toLowerCase();
  if (stated !== undefined && !/^[\da-f]{64}$/.test(stated)) throw new InvalidInput('--sha256 takes 64 hex digits');
  const source = await locate(typed?.trim() ?? KNOWN_MODELS[0].name);
  const { url, sha256: listed } = source;
  const sha256 = stated ?? listed;
  if (!sha256) throw new InvalidInput(`no checksum is known for ${url}; give its SHA-256 with --sha256`);
  if (listed && listed !== sha256) throw new Failure(`the hub lists the SHA-256 ${listed} for it, not ${sha256}`);

  const name = basename(new URL(url).pathname);
  if (!name) throw new InvalidInput(`${url} names no file`);
  const file = join(modelFolder(options.dir), name);
  const isThere = existsSync(file);
  if (isThere && (await sha256Of(file).catch(() => undefined)) !== sha256)
    throw new Failure(`${file} is another file of that name; move it away, or name another --dir`);
  if (!isThere) await download({ url, sha256, to: file, label: name, resumes: true });
  if (options.json) return printJson({ file, sha256, downloaded: !isThere });
  print(`${file} ${isThere ? 'is already there' : 'is downloaded'}, with the SHA-256 ${sha256}.`);
  print('Name it in the site file:', '', 'models:', `  main: { file: ${JSON.stringify(file)} }`);
  if (/^\/(?:home|root)\//.test(file))
    print('', 'The systemd service cannot read home folders. For it, move the file to /var/lib/gridwarden/models.');
}

async function locate(typed: string): Promise<{ url: string; sha256?: string }> {
  const known = KNOWN_MODELS.find(({ name }) => name === typed.toLowerCase());
  if (known) return findOnHub(known.repository, known.file);
  const [, repository, file] = ON_HUB.exec(typed) ?? [];
  if (repository && file) return findOnHub(repository, file);
  if (/^https?:\/\//i.test(typed) && URL.canParse(typed)) return { url: typed };
  const names = KNOWN_MODELS.map(({ name }) => name);
  throw new InvalidInput(
    `unknown model "${typed}"; ${suggestion(typed, names)} (or give OWNER/REPOSITORY/FILE.gguf, or a URL)`,
  );
}
