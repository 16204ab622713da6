import { isDeepStrictEqual } from 'node:util';
import { refuseStrayWorkflows } from '../core/access/stray-workflows.ts';
import type { Reloading } from '../core/config/live-config.ts';
import { noteRules } from '../core/config/lost-config.ts';
import { startPruning } from '../core/data/retention.ts';
import { tableRulesOf } from '../core/features/define-feature.ts';
import { definitionsOf } from '../core/features/registry.ts';
import { checkFeatureSettings, settingsOf } from '../core/features/settings.ts';
import { readModelConfig } from '../core/models/model-config.ts';
import { skillFolders } from '../core/skills/folders.ts';
import type { Workflows } from '../core/types/workflow.ts';
import { messages } from '../core/wording/index.ts';
import { messageOf } from '../lib/errors.ts';
import type { Start } from './options.ts';
import type { AllServices } from './services.ts';

/** Deletes old rows, and follows the config file. Most parts ask for the config at each use, and need no telling. */
export function startUpkeep({ settings, onStop }: Start, services: AllServices, workflows: Workflows): void {
  const { db, workspace, log, tellAdmins, live, servers, skills } = services;
  const features = definitionsOf(services.sources);
  const pruning = startPruning(services, tableRulesOf(features));
  onStop(pruning.stop);

  servers.rules.onHold((server, rules) => {
    log.error({ server, rules }, 'these rules name none of the server’s tools, so its writes are on hold');
    void tellAdmins(`rules:${server}:${rules}`, (language) =>
      messages(language).tools.rulesAlert(server, rules.join('\n')),
    );
  });

  servers.faults.on('found', (cause) => {
    log.error({ cause }, 'the config does not fit a server’s tools');
    void tellAdmins(`unfit:${cause}`, (language) => messages(language).operations.unfitConfig(cause));
  });

  const reloading: Reloading = {
    async prepare(next) {
      // Throws if a model has no key.
      readModelConfig(settings.env, next.models);
      refuseStrayWorkflows(next.access, [...workflows.keys()]);
      // A new extension loads only at a restart, so its section cannot be checked yet.
      if (isDeepStrictEqual(next.extensions, settings.extensions)) checkFeatureSettings(features, next);
      else for (const feature of features) settingsOf(feature, next);
      const switchServers = await servers.prepare(next);
      const retentionChanged = !isDeepStrictEqual(next.retention, live.config().retention);
      return async () => {
        skills.reload(skillFolders(next.skills, process.cwd()));
        await switchServers();
        if (retentionChanged) pruning.wake();
      };
    },
    async onReloaded(needRestart, rules) {
      await noteRules(db, workspace, settings.configFile?.path ?? '', rules).catch((error: unknown) =>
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
