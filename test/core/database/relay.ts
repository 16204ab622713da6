import { connect, createServer } from 'node:net';
import { listenOnLoopback } from '../../../src/dev/drill/stage/loopback.ts';

/** A way to the server on which what Errand sends can be held up. */
export async function startRelay(server: URL) {
  const held: (() => void)[] = [];
  let holding = false;
  const pass = (send: () => void) => (holding ? held.push(send) : send());
  const listener = await listenOnLoopback(
    createServer({ allowHalfOpen: true }, (near) => {
      const far = connect(Number(server.port || 5432), server.hostname).on('error', () => {});
      near.on('data', (bytes) => pass(() => far.write(bytes))).on('end', () => pass(() => far.end()));
      near.on('error', () => {}).on('close', () => far.destroy());
      far.pipe(near);
    }),
  );
  return {
    url: Object.assign(new URL(server), { host: `127.0.0.1:${listener.port}` }).href,
    hold: () => (holding = true),
    release: () => held.splice(0).map((send) => send()),
    close: listener.close,
  };
}
