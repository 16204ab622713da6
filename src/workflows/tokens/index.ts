import type { Feature } from '../../domain/feature.ts';
import { emptyResult } from '../../hooks/empty-result.ts';
import { messages } from '../../language/messages/index.ts';
import type { Parts } from '../parts.ts';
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
