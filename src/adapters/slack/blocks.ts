import type { KnownBlock, MrkdwnElement, PlainTextElement, Button as SlackButton } from '@slack/types';
import { isService } from '../../core/types/service-account.ts';
import type { Button, Part, View } from '../../core/types/view.ts';
import { escapeSlackText } from '../../lib/text/slack-wire.ts';
import { type BlockSource, decodeBlockId, encodeAction, encodeBlockId } from './action-codec.ts';
import { feedbackBlock } from './agent/feedback.ts';
import { couldFormat, literalBlocks, literalRuns } from './literal.ts';
import type { Piece } from './pages.ts';
import { preformatted, richBlocks, textOf, textRuns } from './rich-text.ts';
import { tablePieces } from './table.ts';
import { clip, type Names, split, toMrkdwn, toPlain } from './text.ts';

const TEXT_LIMIT = 3000;
/** An edit fails above this, and a Chinese character takes three. */
const SUMMARY_BYTES = 4000;
const BUTTONS_PER_BLOCK = 25;
/** Block ids are numbered from a multiple of this on each page. */
const IDS_PER_PAGE = 100;
const BOLD = { bold: true };
const PING = /^<(?:@[UW]\w+|!here|!channel|!subteam\^\w+)>$/;

export interface Rendered {
  text: string;
  /** The text is for notifications, where it must show as it is. */
  mrkdwn?: false;
  blocks: KnownBlock[];
}

export async function renderParts({ parts }: View, names: Names): Promise<Piece[]> {
  const pieces: Piece[][] = [];
  for (const part of parts) {
    // The parser is loaded by the first view that needs it.
    if (part.kind === 'markdown')
      pieces.push(await (await import('./markdown/index.ts')).markdownPieces(part.text, names));
    else pieces.push(renderPart(part, names));
  }
  return pieces.flat();
}

export function renderSummary({ summary }: View, names: Names): string {
  return clip(clip(toMrkdwn(summary, names), TEXT_LIMIT), SUMMARY_BYTES, Buffer.byteLength) || '…';
}

export function withBlockIds(blocks: KnownBlock[], source: BlockSource, page: number): KnownBlock[] {
  return blocks.map((block, index) => ({ ...block, block_id: encodeBlockId(source, firstIndexOf(page) + index) }));
}

/** Whether a message's first block is that of this page. */
export function opensPage(blockId: string | undefined, messageId: string, page: number): boolean {
  return decodeBlockId(blockId)?.messageId === messageId && Boolean(blockId?.endsWith(`|${firstIndexOf(page)}`));
}

function firstIndexOf(page: number): number {
  return (page - 1) * IDS_PER_PAGE;
}

export function plainText(text: string, limit: number): PlainTextElement {
  const whole = withoutEntities(text);
  const fitted = whole.length <= limit ? whole : `${whole.slice(0, limit - 1).toWellFormed()}…`;
  return { type: 'plain_text', text: fitted || '…', emoji: false };
}

/** Slack decodes its three entities in plain text too. */
function withoutEntities(text: string): string {
  return text.replace(/&(?=(?:amp|lt|gt);)/g, '&amp;');
}

/** Without `verbatim`, Slack turns a bare @here into a real mention. */
function mrkdwn(text: string): MrkdwnElement {
  return { type: 'mrkdwn', text, verbatim: true };
}

function context(element: MrkdwnElement | PlainTextElement): KnownBlock {
  return { type: 'context', elements: [element] };
}

function sections(text: string): KnownBlock[] {
  return text.trim() ? split(text, TEXT_LIMIT).map((piece) => ({ type: 'section', text: mrkdwn(piece) })) : [];
}

/** A line break would end the bold early. */
function bold(text: string): string {
  return text.includes('\n') || text.length > TEXT_LIMIT - 2 || !text.trim() ? text : `*${text.trim()}*`;
}

function renderPart(part: Exclude<Part, { kind: 'markdown' }>, names: Names): Piece[] {
  switch (part.kind) {
    case 'heading':
      return [{ type: 'header', text: plainText(toPlain(part.text, names), 150) }];
    case 'code':
      return richBlocks([preformatted(part.text)]);
    case 'table':
      return tablePieces(part.rows.map((row) => row.map((cell) => textRuns(toPlain(cell, names)))));
    case 'divider':
      return [{ type: 'divider' }];
    case 'note':
      return note(part.text, names);
    case 'buttons': {
      const [positive, negative] = part.feedback ? part.buttons.map((each, index) => button(each, index, names)) : [];
      return positive && negative ? [feedbackBlock(positive, negative)] : actions(part.buttons, names);
    }
    case 'text':
      return paragraph(part, names);
    case 'item':
      return item(part, names);
  }
}

function note(text: string, names: Names): KnownBlock[] {
  if (!text.trim()) return [];
  if (!couldFormat(text, names)) return split(toMrkdwn(text, names), TEXT_LIMIT).map((piece) => context(mrkdwn(piece)));
  // Small print takes no rich text, and plain text no link.
  const runs = literalRuns(text, names);
  const plain = withoutEntities(textOf(runs));
  const fits = runs.every(({ type }) => type === 'text') && plain.length <= TEXT_LIMIT;
  return fits ? [context({ type: 'plain_text', text: plain, emoji: false })] : literalBlocks(runs);
}

function paragraph({ text, strong, basic, notify = [] }: Part & { kind: 'text' }, names: Names): KnownBlock[] {
  if (basic && couldFormat(text, names)) {
    return split(escapeSlackText(toPlain(text, names)), TEXT_LIMIT).map((piece) => ({
      type: 'section',
      text: { type: 'plain_text', text: piece, emoji: false },
    }));
  }
  const pings = notify.filter((token) => PING.test(token) && !isService(token.slice(2)));
  if (couldFormat(text, names) || (strong && text.includes('*'))) {
    return literalBlocks(literalRuns(text, names, strong ? BOLD : {}), pings);
  }
  const escaped = toMrkdwn(text, names);
  return sections([...pings, strong ? bold(escaped) : escaped].join(' '));
}

function item({ title, detail, buttons = [] }: Part & { kind: 'item' }, names: Names): KnownBlock[] {
  const text = `${title}\n${detail}`;
  if (couldFormat(text, names) || (title && text.includes('*'))) {
    const runs = [...literalRuns(title, names, BOLD), ...literalRuns(title && detail ? `\n${detail}` : detail, names)];
    return [...literalBlocks(runs), ...actions(buttons, names)];
  }
  const blocks = sections(`${bold(toMrkdwn(title, names))}\n${toMrkdwn(detail, names)}`.trim());
  const [only, ...others] = buttons;
  const [first, ...rest] = blocks;
  if (only && others.length === 0 && first?.type === 'section') {
    return [{ ...first, accessory: button(only, 0, names) }, ...rest];
  }
  return [...blocks, ...actions(buttons, names)];
}

function actions(buttons: Button[], names: Names): KnownBlock[] {
  const blocks: KnownBlock[] = [];
  for (let from = 0; from < buttons.length; from += BUTTONS_PER_BLOCK) {
    const elements = buttons.slice(from, from + BUTTONS_PER_BLOCK).map((each, index) => button(each, index, names));
    blocks.push({ type: 'actions', elements });
  }
  return blocks;
}

function button({ label, style, action }: Button, index: number, names: Names): SlackButton {
  const text = plainText(toPlain(label, names), 75);
  return { type: 'button', text, ...encodeAction(action, index), ...(style && { style }) };
}
