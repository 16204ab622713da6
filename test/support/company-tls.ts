import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer, type Server } from 'node:tls';

export type CompanyTls = ReturnType<typeof createCompanyTls>;

/** A private authority, and TLS under it in front of any plain server on loopback. */
export function createCompanyTls() {
  const folder = mkdtempSync(join(tmpdir(), 'errand-tls-'));
  function issue(name: string, ...more: string[]) {
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
    execFileSync('openssl', [...args.split(' '), ...more], { cwd: folder, stdio: 'ignore' });
  }
  issue('company');
  const servers: Server[] = [];
  return {
    authority: join(folder, 'company.pem'),
    /** The same address, over TLS, with a certificate that names only `host`. */
    async secure(address: string, host: 'localhost' | '127.0.0.1' = 'localhost') {
      const name = `subjectAltName=${host === 'localhost' ? 'DNS' : 'IP'}:${host}`;
      issue('site', '-CA', 'company.pem', '-CAkey', 'company.key', '-addext', name);
      const [key, cert] = ['site.key', 'site.pem'].map((file) => readFileSync(join(folder, file)));
      const url = new URL(address);
      const port = Number(url.port);
      const server = createServer({ key, cert }, (near) => {
        const far = connect(port, '127.0.0.1');
        near.pipe(far).pipe(near);
        near.on('error', () => {}).on('close', () => far.destroy());
        far.on('error', () => near.destroy());
      });
      servers.push(server);
      await once(server.listen(0, '127.0.0.1'), 'listening');
      url.protocol = url.protocol === 'ws:' ? 'wss:' : 'https:';
      url.host = `${host}:${(server.address() as AddressInfo).port}`;
      return url;
    },
    close() {
      for (const server of servers) server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
