import { findConfigFile } from '../../../core/config/config-file.ts';
import { secretsIn } from '../../../core/config/live-config.ts';
import { readVariables, type Settings, type Variables } from '../../../core/config/settings.ts';
import { messageOf } from '../../../lib/errors.ts';
import { rememberSecrets } from '../../../lib/text/secrets.ts';
import { checkConfig, readSettings } from '../../../wiring/config.ts';
import { checkDatabase } from './database.ts';
import { attempt, type Finding, fail, ok, warn } from './finding.ts';
import { checkLive } from './live.ts';
import { checkModels } from './models.ts';
import { checkAuthority, checkProxy } from './proxy.ts';
import { checkServers } from './servers.ts';
import { checkAdmins, checkLocalParts, checkNode } from './setup.ts';
import { apiUrlOf, checkSlack } from './slack.ts';

/** The slow checks run side by side, and their findings come in one order. `live` may name whom to write to. */
export async function* checkUp(live?: string | true): AsyncGenerator<Finding> {
  yield checkNode();
  let variables: Variables;
  try {
    variables = readVariables(process.env);
  } catch (error) {
    return yield fail('Variables', messageOf(error), 'Correct it, and run this again for the other checks.');
  }
  const configFile = findConfigFile(variables.env);
  let settings: Settings;
  try {
    settings = readSettings(process.env);
    rememberSecrets(secretsIn(settings));
    yield ok('Config', configFile.stamp ? configFile.path : `there is no ${configFile.path}, so the defaults hold`);
    yield* checkAdmins(settings);
  } catch (error) {
    settings = { ...checkConfig({}, configFile.path), ...variables };
    rememberSecrets(secretsIn(settings));
    yield fail('Config', messageOf(error), 'Correct the file. The checks below go by the defaults.');
  }
  const apiUrl = settings.slack ? apiUrlOf(settings.slack) : undefined;
  let isCutOff = false;
  yield* await attempt('Proxy', async () => {
    const { findings, cutsOffSlack } = await checkProxy(variables.env, apiUrl);
    isCutOff = cutsOffSlack;
    return findings;
  });
  yield* checkAuthority(variables.env);
  const checks = [
    attempt('Settings', () => checkLocalParts(settings)),
    attempt('Slack', () =>
      isCutOff ? warn('Slack', 'Not checked, as the proxy is in the way.') : checkSlack(settings),
    ),
    attempt('Model', () => checkModels(settings)),
    attempt('Servers', () => checkServers(settings)),
  ];
  for (const check of checks) yield* await check;
  if (live && !isCutOff) yield* checkLive(settings, live === true ? undefined : live);
  // Last and alone: opening the embedded database holds up this thread, and the others have deadlines.
  yield* await attempt('Database', () => checkDatabase(variables));
}
