import { expect, test } from '@jest/globals';
import { startStateless } from './fixtures/stateless.ts';
import { OPS } from './support.ts';
import { useHosts } from './use-hosts.ts';

const { hosting, serving } = useHosts();

/** As a replica that holds its task for so many checks, and has then lost it. */
function losingAfter(checks: number) {
  let left = checks;
  return {
    async beforeSend() {
      if (left-- <= 0) throw new Error('Another replica has the task');
    },
  };
}

test('a write whose task was lost while it waited for its server is not sent', async () => {
  const { call } = hosting({ ops: OPS });
  await expect(call('ops.echo', {}, losingAfter(0))).rejects.toThrow('Another replica');
  expect((await call('ops.echo', { a: 1 }, losingAfter(1))).text).toBe('echo got {"a":1}');
});

test.each(['http', 'sse', 'stateless'])(
  'over %s, a write whose task was lost while it waited for a connection is not sent',
  async (kind) => {
    const got = [];
    const onCall = ({ name }) => void got.push(name);
    const stateless = kind === 'stateless' ? await startStateless({ onCall }) : null;
    const remote = stateless ?? (await serving({ onCall }));
    const { call } = hosting({
      ops: kind === 'sse' ? { type: 'sse', url: `${remote.base}/sse` } : { url: remote.url },
    });
    try {
      await expect(call('ops.echo', {}, losingAfter(1))).rejects.toThrow();
      await call('ops.echo', {}, losingAfter(2));
      expect(got).toEqual(['echo']);
    } finally {
      await stateless?.close();
    }
  },
);
