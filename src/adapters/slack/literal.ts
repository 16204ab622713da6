import type { RichTextBlock, RichTextBroadcastMention, RichTextElement } from '@slack/types';
import { safeUrl } from './links.ts';
import { type Run, richBlocks, type Style, section, textRuns } from './rich-text.ts';
import { type Names, type Span, spansOf } from './text.ts';

// mrkdwn has no way to escape its marks. So text that it could take for formatting goes as rich text, which is not parsed.

const QUOTE_OR_EMOJI = /^[^\S\n]*(?:>|＞)|:[\w+'-]+:|:[^\s\p{ASCII}\p{P}]+:/mu;

/** It errs towards yes: a mark counts wherever it stands, if there is a second to pair it with. */
export function couldFormat(text: string, names: Names): boolean {
  const shown = spansOf(text, names)
    .map((span) => (span.kind === 'text' ? span.text : ` ${span.label ?? ''} `))
    .join('');
  return [...'*_~`'].some((mark) => shown.indexOf(mark) !== shown.lastIndexOf(mark)) || QUOTE_OR_EMOJI.test(shown);
}

/** Letter for letter, with links and channels live. */
export function literalRuns(text: string, names: Names, style: Style = {}): Run[] {
  return spansOf(text, names).flatMap((span) => runsOf(span, style));
}

function runsOf(span: Span, style: Style): Run[] {
  if (span.kind === 'text') return textRuns(span.text, style);
  if (span.kind === 'channel') return [{ type: 'channel', channel_id: span.target }];
  const shown = textRuns(span.label ?? span.target, style);
  return safeUrl(span.target) ? shown.map((run) => ({ ...run, type: 'link', url: span.target })) : shown;
}

/** `pings` are tokens such as `<@U1>` and `<!here>`. */
export function literalBlocks(runs: Run[], pings: string[] = []): RichTextBlock[] {
  const mentions = pings.flatMap((ping) => [mention(ping.slice(1, -1)), ...textRuns(' ')]);
  const [first, ...rest] = richBlocks([section(runs)]);
  const [opening, ...others] = first?.elements ?? [];
  if (opening?.type !== 'rich_text_section') return [];
  return [
    { type: 'rich_text', elements: [{ ...opening, elements: [...mentions, ...opening.elements] }, ...others] },
    ...rest,
  ];
}

function mention(target: string): RichTextElement {
  if (target.startsWith('@')) return { type: 'user', user_id: target.slice(1) };
  if (target.startsWith('!subteam^')) return { type: 'usergroup', usergroup_id: target.slice('!subteam^'.length) };
  return { type: 'broadcast', range: target.slice(1) as RichTextBroadcastMention['range'] };
}
