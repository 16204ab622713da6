// Reads what a message holds outside its `text`. Slack's shapes vary and grow, so an unknown one is passed over.

import type { ChatMessage } from '../../core/types/chat.ts';
import type { Quoted, Upload } from '../../core/types/request.ts';
import { isRecord } from '../../lib/record.ts';
import { escapeSlackText } from '../../lib/text/slack-wire.ts';
import { safeUrl } from './links.ts';

const MAX_QUOTED = 10;
/** Of all that one message carries. */
const MAX_QUOTED_LENGTH = 20_000;
const MAX_NAME_LENGTH = 80;
const MAX_DEPTH = 8;

type Fields = Record<string, unknown>;

function records(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

function lines(...texts: unknown[]): string {
  return texts.filter(textIn).join('\n');
}

export function toChatMessage(given: object): ChatMessage {
  const message: Fields = { ...given };
  const { ts, thread_ts, user, bot_id, bot_profile, username, text, blocks, reply_count } = message;
  // An app's `text` is often only a summary of its blocks.
  const drawn = bot_id ? lines(...records(blocks).map((block) => block.type !== 'table' && textOf(block))) : '';
  return {
    ts: textIn(ts) ?? '',
    threadTs: thread_ts === ts ? undefined : textIn(thread_ts),
    author: textIn(user) ?? textIn(bot_id) ?? '',
    // An app that posts as a person must not lend them its name.
    appName: bot_id ? (textIn(username) ?? textIn(!user && isRecord(bot_profile) && bot_profile.name)) : undefined,
    text: drawn || (textIn(text) ?? ''),
    quoted: readQuoted(message),
    files: uploadsIn(message),
    replies: typeof reply_count === 'number' ? reply_count : undefined,
  };
}

/** What a message says: its own words, or those of the message that it only forwards. */
export function wordsIn(message: object): string {
  const fields: Fields = { ...message };
  return textIn(fields.text) ?? readQuoted(fields).find(({ kind }) => kind === 'message')?.text ?? '';
}

export function uploadsIn({ files }: Fields): Upload[] {
  return records(files).flatMap((file) => toUpload(file) ?? []);
}

export function toUpload(file: unknown): Upload | null {
  if (!isRecord(file) || typeof file.id !== 'string') return null;
  const preview = textIn(file.thumb_1024);
  return {
    id: file.id,
    name: textIn(file.name) ?? file.id,
    size: typeof file.size === 'number' ? file.size : 0,
    url: textIn(file.url_private) ?? null,
    ...(preview && { preview }),
  };
}

export function readQuoted({ blocks, attachments }: Fields): Quoted[] {
  const all = [...tablesIn(blocks), ...records(attachments).flatMap(readAttachment)];
  const kept = all.filter(({ text, link }) => text || link).slice(0, MAX_QUOTED);
  let left = MAX_QUOTED_LENGTH;
  return kept.map((quoted, index) => {
    const room = Math.floor(left / (kept.length - index));
    const over = quoted.text.length - room;
    left -= Math.min(room, quoted.text.length);
    if (over <= 0) return quoted;
    return { ...quoted, text: `${quoted.text.slice(0, room).toWellFormed()}\n[cut: ${over} more characters]` };
  });
}

function tablesIn(blocks: unknown): Quoted[] {
  return records(blocks).flatMap((block) => (block.type === 'table' ? { kind: 'table', text: textOf(block) } : []));
}

function readAttachment(attachment: Fields): Quoted[] {
  if (attachment.is_share || attachment.is_msg_unfurl) return [readForwarded(attachment)];
  const { pretext, title, text, fields, blocks, fallback } = attachment;
  const tables = tablesIn(blocks);
  // Alerts from other apps often have all their words here.
  const words = lines(
    pretext,
    title,
    text,
    ...records(fields).map((field) => [field.title, field.value].filter(textIn).join(': ')),
    ...records(blocks).map((block) => block.type !== 'table' && textOf(block)),
  );
  return [...tables, { kind: 'card', text: words || (tables.length > 0 ? '' : lines(fallback)) }];
}

function readForwarded(attachment: Fields): Quoted {
  const { author_name, author_id, channel_id, from_url, text, fallback, message_blocks } = attachment;
  const inner = records(message_blocks).flatMap(({ message }) => (isRecord(message) ? records(message.blocks) : []));
  const blocks = inner.length > 0 ? inner : records(attachment.blocks);
  const words = textIn(text)
    ? lines(text, ...tablesIn(blocks).map((table) => table.text))
    : lines(...blocks.map((block) => textOf(block)));
  const files = uploadsIn(attachment).map(({ name }) => `[file: ${escapeSlackText(name)}]`);
  return {
    kind: 'message',
    author: (textIn(author_name) ?? (textIn(author_id) && `<@${author_id}>`))?.slice(0, MAX_NAME_LENGTH).toWellFormed(),
    channel: textIn(channel_id)?.slice(0, MAX_NAME_LENGTH),
    link: safeUrl(textIn(from_url) ?? '')?.href,
    text: lines(words, ...files) || lines(fallback),
  };
}

/** The words of a block or an element, in the form of a message's `text`. */
function textOf(node: unknown, depth = 0): string {
  if (!isRecord(node) || depth > MAX_DEPTH) return '';
  const each = (list: unknown): string[] => (Array.isArray(list) ? list.map((one) => textOf(one, depth + 1)) : []);
  const plain = (value: unknown): string => escapeSlackText(typeof value === 'number' ? `${value}` : lines(value));
  switch (node.type) {
    case 'table':
      return (Array.isArray(node.rows) ? node.rows : [])
        .map((row) => each(row).map((cell) => cell.replace(/\s+/g, ' ').replaceAll('|', '\\|')))
        .map((cells) => cells.join(' | '))
        .join('\n');
    case 'mrkdwn':
      return lines(node.text);
    case 'user':
      return `<@${plain(node.user_id)}>`;
    case 'channel':
      return `<#${plain(node.channel_id)}>`;
    case 'link':
      return node.text ? `<${plain(node.url)}|${plain(node.text)}>` : `<${plain(node.url)}>`;
    case 'emoji':
      return `:${plain(node.name)}:`;
    case 'actions':
      return '';
    case 'rich_text_section':
    case 'rich_text_quote':
    case 'rich_text_preformatted':
      return each(node.elements).join('');
    default: {
      const own = isRecord(node.text) ? textOf(node.text, depth + 1) : plain(node.text ?? node.value);
      return lines(own, ...each(node.fields), ...each(node.elements));
    }
  }
}
