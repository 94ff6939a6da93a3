import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './folder.ts';
import { needProgram } from './needs.ts';

/** For each `[name, ca, subjectAltName]`, makes `name.crt` and `name.key`, signed by a private `ca.crt`. */
export function makeCertificates(context, wanted) {
  const folder = tempFolder(context);
  const file = (name) => join(folder, name);
  const run = (program, args) =>
    execFileSync(needProgram(context, program), args.split(' '), { cwd: folder, stdio: 'pipe' });
  const request = (name) =>
    `req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key -subj /CN=${name}`;
  for (const ca of new Set(wanted.map(([, ca]) => ca))) run('openssl', `${request(ca)} -x509 -days 2 -out ${ca}.crt`);
  for (const [name, ca, host] of wanted) {
    writeFileSync(file('extensions'), `subjectAltName=${host}\n`);
    run('openssl', `${request(name)} -out request`);
    const signer = `-CA ${ca}.crt -CAkey ${ca}.key -CAcreateserial`;
    run('openssl', `x509 -req -in request ${signer} -days 2 -extfile extensions -out ${name}.crt`);
  }
  return { file, run };
}
