import { isDeepStrictEqual } from 'node:util';
import { refuseStrayWorkflows } from '../core/access/stray-workflows.ts';
import type { Reloading } from '../core/config/live-config.ts';
import { noteRules } from '../core/config/lost-config.ts';
import { startPruning } from '../core/data/retention.ts';
import { messageOf } from '../core/errors.ts';
import { checkFeatureSettings, settingsOf } from '../core/features/settings.ts';
import { readLineup } from '../core/models/lineup.ts';
import { messages } from '../core/wording/index.ts';
import type { Foundation } from './foundation.ts';
import type { Start } from './options.ts';
import type { BuiltParts } from './parts.ts';
import type { Servers } from './servers.ts';

/** Deletes old rows, and follows the config file. Most parts ask for the config at each use, and need no telling. */
export function startUpkeep(
  { settings, onStop }: Start,
  { live, installation, extensions }: Foundation,
  parts: BuiltParts,
  servers: Servers,
): void {
  const { log, tellAdmins } = parts;
  const pruning = startPruning(parts);
  onStop(pruning.stop);

  servers.rules.onHold((server, rules) => {
    log.error({ server, rules }, 'these rules name none of the server’s tools, so its writes are on hold');
    void tellAdmins(`rules:${server}:${rules}`, (language) =>
      messages(language).tools.rulesAlert(server, rules.join('\n')),
    );
  });

  const reloading: Reloading = {
    async prepare(next) {
      // Throws if a model has no key.
      readLineup(settings.env, next.models);
      refuseStrayWorkflows(next.access, [...parts.workflows.keys()]);
      // A new extension loads only at a restart, so its section cannot be checked yet.
      if (isDeepStrictEqual(next.extensions, settings.extensions)) checkFeatureSettings(extensions.features, next);
      else for (const feature of extensions.features) settingsOf(feature, next);
      const switchServers = await servers.prepare(next);
      const retentionChanged = !isDeepStrictEqual(next.retention, live.config().retention);
      return async () => {
        parts.useSkillFolders(next.skills);
        await switchServers();
        if (retentionChanged) pruning.wake();
      };
    },
    async onReloaded(needRestart, rules) {
      await noteRules(parts.db, installation.workspace, settings.configFile?.path ?? '', rules).catch(
        (error: unknown) =>
          log.warn({ cause: messageOf(error) }, 'could not record that the config has rules; the next start does'),
      );
      log.info({ file: settings.configFile?.path }, 'the config was reloaded');
      if (needRestart.length === 0) return;
      const names = needRestart.join(', ');
      log.warn(`the change to ${names} needs a restart`);
      await tellAdmins(`restart:${names}`, (language) => messages(language).operations.needsRestart(names));
    },
    async onRefused(cause) {
      log.error({ cause }, 'the config cannot be used, so the last good one is kept');
      await tellAdmins(`config:${cause}`, (language) => messages(language).operations.badConfig(cause));
    },
  };
  onStop(live.watch(reloading, (error) => log.error({ cause: messageOf(error) }, 'could not look at the config')));
}
