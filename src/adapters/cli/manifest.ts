import type { Command } from 'commander';
import { SetupError } from '../../lib/errors.ts';
import { checkConfig, readConfigFile } from '../../wiring/config.ts';
import { buildManifest, creationLink, scopesFor } from '../slack/manifest.ts';

interface ManifestOptions {
  name: string;
  url?: string;
  json?: boolean;
  agent?: boolean;
}

export function registerManifest(program: Command): void {
  program
    .command('manifest')
    .description('print the Slack app manifest, and the link that creates the app from it')
    .option('--name <name>', "the app's name", 'Errand')
    .option('--url <url>', 'the public address of Errand, for HTTP mode (default: Socket Mode)')
    .option('--agent', "declare the app an agent, for Slack's status, Stop button and suggested prompts")
    .option('--json', 'print JSON, with the link on standard error')
    .action(async ({ name, url, json, agent }: ManifestOptions) => {
      checkPublicUrl(url);
      const manifest = buildManifest(name, url ?? null, undefined, agent);
      const link = creationLink(manifest);
      if (json) {
        console.log(JSON.stringify(manifest, null, 2));
        console.error(`Create the app: ${link}`);
        return;
      }
      const { stringify } = await import('yaml');
      console.log(`${stringify(manifest)}\n# Create the app from this manifest:\n# ${link}`);
    });
}

export function checkPublicUrl(url: string | undefined): void {
  if (url && !(url.startsWith('https://') && URL.canParse(url))) {
    throw new SetupError('--url must be an https address, such as https://errand.example.com.');
  }
}

/** The app comes first, so the config may well use a variable that is not set yet. */
export function scopesNeeded(): string[] {
  try {
    return scopesFor(readConfigFile(process.env));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(`${error.message}\nGoing on without the config. If it names a user group, add usergroups:read.`);
    return scopesFor(checkConfig({}, 'errand.yaml'));
  }
}
