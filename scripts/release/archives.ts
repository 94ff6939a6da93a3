import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ARCHITECTURES, type Architecture, ROOT, run } from './project.ts';

/** Where the payload lies, from the top of the file system. */
export const PREFIX = 'opt/gridwarden';

/** `tree` stands for the top of the file system, and holds the payload at `PREFIX`. */
export type Build = { tree: string; version: string; architecture: Architecture; outDir: string };

export function writeTarball({ tree, version, architecture, outDir }: Build): string {
  const file = join(outDir, `gridwarden-${version}-linux-${architecture}.tar.gz`);
  const epoch = process.env.SOURCE_DATE_EPOCH;
  const neutral = ['--sort=name', '--owner=0', '--group=0', '--numeric-owner', ...(epoch ? [`--mtime=@${epoch}`] : [])];
  setModes(tree);
  run(join(tree, 'opt'), 'tar', '--create', '--gzip', ...neutral, '--file', file, 'gridwarden');
  return file;
}

/** Adds the command, the unit and dpkg's own files to the tree. */
export function writeDeb({ tree, version, architecture, outDir }: Build): string {
  const place = (path: string): string => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  symlinkSync(`/${PREFIX}/bin/gridwarden`, place('usr/bin/gridwarden'));
  cpSync(join(ROOT, 'systemd'), place('usr/lib/systemd/system'), { recursive: true });
  const licences = ['LICENSE', 'THIRD-PARTY-LICENSES.txt'].map((file) =>
    readFileSync(join(tree, PREFIX, file), 'utf8'),
  );
  writeFileSync(place('usr/share/doc/gridwarden/copyright'), licences.join('\n'));
  symlinkSync(`/${PREFIX}/docs`, place('usr/share/doc/gridwarden/manual'));

  // To dpkg, 1.0.0-rc.1 would be later than 1.0.0.
  const debianVersion = version.replaceAll('-', '~');
  const { debian } = ARCHITECTURES[architecture];
  const sizeKb = Number.parseInt(run(tree, 'du', '--summarize', '--block-size=1K', '.'), 10);
  cpSync(join(import.meta.dirname, 'debian'), place('DEBIAN'), { recursive: true });
  writeFileSync(place('DEBIAN/control'), control(debianVersion, debian, sizeKb));

  const file = join(outDir, `gridwarden_${debianVersion}_${debian}.deb`);
  setModes(tree);
  run(tree, 'dpkg-deb', '--root-owner-group', '-Zxz', '--build', '.', file);
  return file;
}

/** Whatever the builder's umask was, all may read and only root may write. */
function setModes(tree: string): void {
  run(tree, 'chmod', '-R', 'u=rwX,go=rX,a-s', '.');
}

function control(version: string, architecture: string, sizeKb: number): string {
  return `Package: gridwarden
Version: ${version}
Architecture: ${architecture}
Maintainer: The gridwarden contributors
Installed-Size: ${sizeKb}
Depends: libc6 (>= 2.34), libgcc-s1, libstdc++6 (>= 12), passwd
Recommends: systemd
Section: net
Priority: optional
Description: gateway daemon for buildings and substations
 It reads meters and thermostats over Modbus and MQTT, reports to SCADA, and
 lets local agents act on plant only through a deterministic safety envelope.
 .
 The package holds its own Node.js and native modules.
`;
}
