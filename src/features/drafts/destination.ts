import type { Destination, Draft } from '../../../servers/drafts/contract/draft.ts';
import type { Config, ToolCall } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import { yuqueDocument } from './store/yuque.ts';
import { messages } from './wording.ts';

export type PublishConfig = Config['publish'];

/** The one asked for if it can be had, else the configured one, else the folder. */
export function destinationFor(asked: Destination | null, { to, yuque, channel }: PublishConfig): Destination {
  if (asked) return asked.kind === 'yuque' && !yuque ? { kind: 'folder' } : asked;
  const kind = to ?? (yuque ? 'yuque' : 'channel');
  if (kind !== 'channel') return { kind };
  return channel ? { kind, channel } : { kind: 'folder' };
}

export function placeName(destination: Destination, { yuque }: PublishConfig, language: Language): string {
  const { place } = messages(language).drafts;
  if (destination.kind === 'channel') return `<#${destination.channel}>`;
  return destination.kind === 'yuque' ? place.yuque(yuque?.book ?? '') : place.folder;
}

/** The call that publishes the version shown. The approval is bound to it. */
export function publishCall(draft: Draft, destination: Destination, language: Language): ToolCall {
  return destination.kind === 'yuque'
    ? { tool: 'yuque.publish', args: yuqueDocument(draft) }
    : { tool: 'publish.publish', args: { draft: draft.number, version: draft.shown.version, destination, language } };
}
