import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parse, stringify } from 'yaml';
import { freePort } from '../../bench/processes.ts';
import { until } from '../support/bot.ts';

const program = process.env.PATH.split(delimiter)
  .flatMap((folder) => ['prometheus-alertmanager', 'alertmanager'].map((name) => join(folder, name)))
  .find(existsSync);

export const withoutAlertmanager = !program && !process.env.ERRAND_TEST_SKIP_NOTHING;
if (withoutAlertmanager) process.stderr.write('Skipped: a real alert. Install prometheus-alertmanager.\n');

/** A real Alertmanager on loopback, with the sample's settings and its data in `folder`. */
export async function startAlertmanager(folder: string, errandPort: number) {
  if (!program) throw new Error('Alertmanager was not found. Install prometheus-alertmanager.');
  const config = parse(readFileSync('samples/ops/alertmanager.yml', 'utf8'));
  const [webhook] = config.receivers[0].webhook_configs;
  webhook.url = `http://127.0.0.1:${errandPort}${new URL(webhook.url).pathname}`;
  writeFileSync(join(folder, 'alertmanager.yml'), stringify(config));

  const address = `127.0.0.1:${await freePort()}`;
  const child = spawn(
    program,
    [
      `--config.file=${join(folder, 'alertmanager.yml')}`,
      `--storage.path=${join(folder, 'alertmanager')}`,
      `--web.listen-address=${address}`,
      // Or it would listen for peers on every interface.
      '--cluster.listen-address=',
    ],
    { env: {}, stdio: ['ignore', 'ignore', 'pipe'] },
  );
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const exited = once(child, 'close');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  const isReady = async () => {
    if (child.exitCode !== null) throw new Error(`Alertmanager ended:\n${log}`);
    return (await fetch(`http://${address}/-/ready`).catch(() => null))?.ok;
  };
  await until(isReady, 'Alertmanager').catch((error) => stop().then(() => Promise.reject(error)));

  return {
    stop,
    /** As Prometheus does. An alert whose `endsAt` has passed is resolved. */
    async report(alert: object) {
      const response = await fetch(`http://${address}/api/v2/alerts`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify([alert]),
      });
      if (!response.ok) throw new Error(`Alertmanager refused the alert: ${await response.text()}`);
    },
  };
}
