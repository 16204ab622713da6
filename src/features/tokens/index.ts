import type { Feature } from '../../core/features/feature.ts';
import { emptyResult } from '../../core/hooks/empty-result.ts';
import type { Parts } from '../../core/services.ts';
import { messages } from '../../core/wording/index.ts';
import { tokenForm } from './form.ts';
import { activateToken, drawTokens, tokenCommand } from './manage.ts';
import { outsideCall } from './outside-call.ts';
import { scopeHooks } from './scope-hooks.ts';

export function tokensFeature(parts: Pick<Parts, 'db' | 'host' | 'config'>): Feature {
  const { db } = parts;
  return {
    workflows: [tokenCommand(db), activateToken(db), outsideCall],
    screens: { tokens: (reader) => drawTokens(db, reader, messages(reader.language).tokens.about) },
    forms: { 'token.create': tokenForm },
    hooks: [emptyResult, ...scopeHooks(parts)],
    help: (language) => [messages(language).tokens.help],
  };
}
