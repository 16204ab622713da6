import {
  defineFeature,
  defineHook,
  type Hook,
  isPublishing,
  lacksScope,
  type Services,
  withDefaults,
} from '../../index.ts';
import { tokenForm } from './form.ts';
import { activateToken, drawTokens, tokenCommand } from './manage.ts';
import { messages, wording } from './wording.ts';

/** Where the config waives the approval, nobody else stands between a token and a publication. */
function needsPublishScope({ host, config }: Pick<Services, 'host' | 'config'>): Hook {
  return defineHook({
    name: 'token-scope',
    tier: 'system',
    on: 'beforeWrite',
    when: ({ internal, approvedBy }, { origin }) =>
      !internal && approvedBy.length === 0 && lacksScope(origin?.scopes, 'publish'),
    async run({ tool }, { language }) {
      const publishes = await isPublishing(host, config().tools, tool);
      return publishes ? { refuse: messages(language).access.lacksScope('publish') } : undefined;
    },
  });
}

export const tokensFeature = defineFeature({
  name: 'tokens',
  wording,
  setUp: ({ db, host, config, words }) => ({
    workflows: withDefaults({ significance: 'chore' }, [tokenCommand(db), activateToken(db)]),
    screens: { tokens: (reader) => drawTokens(db, reader, words(reader.language).tokens.about) },
    forms: { 'token.create': tokenForm },
    hooks: [needsPublishScope({ host, config })],
    helpTopic: 'account',
    help: (language) => [words(language).tokens.help],
  }),
});
