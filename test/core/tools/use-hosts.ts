import { rmSync } from 'node:fs';
import { afterEach } from '@jest/globals';
import { startRemote } from './fixtures/remote.ts';
import { type Hosted, hostOf } from './support.ts';

/** Starts hosts and remote servers that end with their test. */
export function useHosts(): { hosting: typeof hostOf; serving: typeof startRemote } {
  const hosts: Hosted[] = [];
  const remotes: { close(): void }[] = [];
  afterEach(async () => {
    for (const { host, home } of hosts.splice(0)) {
      await host.close();
      rmSync(home, { recursive: true, force: true });
    }
    for (const remote of remotes.splice(0)) remote.close();
  });
  return {
    hosting(...given) {
      const hosted = hostOf(...given);
      hosts.push(hosted);
      return hosted;
    },
    async serving(options) {
      const remote = await startRemote(options);
      remotes.push(remote);
      return remote;
    },
  };
}
