import type { Part, View } from '../../../core/types/view.ts';
import type { Call } from './operation.ts';
import type { ApiView } from './shapes.ts';

const PERSON = /<@([UW]\w{1,30})>/g;
const CHANNEL = /<#([CG]\w{1,30})(?:\|([^<>\n]{0,80}))?>/g;
const LINK = /<((?:https?:\/\/|mailto:)[^\s<>|]{1,2000})(?:\|([^<>\n]{0,500}))?>/gi;
const MAX_NAMES = 100;

type ShownPart = ApiView['parts'][number];

/** A view without its buttons, and with names and addresses in place of Slack's tokens. */
export async function showView({ tasks, who }: Pick<Call, 'tasks' | 'who'>, view: View): Promise<ApiView> {
  const ids = new Set([...JSON.stringify(view).matchAll(PERSON)].map(([, id = '']) => id));
  const people = await Promise.all([...ids].slice(0, MAX_NAMES).map((person) => tasks.people.peek({ ...who, person })));
  const names = new Map(people.map((person) => [person?.id, person?.name]));
  const plain = (text: string): string =>
    text
      .replace(PERSON, (_token, id: string) => `@${names.get(id) ?? id}`)
      .replace(CHANNEL, (_token, id: string, name?: string) => `#${name || id}`)
      .replace(LINK, (_token, url: string, label?: string) => (label && label !== url ? `${label} (${url})` : url));
  const parts = view.parts.flatMap((part) => showPart(part, plain));
  return { summary: plain(view.summary), text: parts.map(textOf).join('\n'), parts };
}

/** Why a task failed or was refused, worded as its view is. */
export async function showCause(call: Call, cause: string | null | undefined): Promise<string | null> {
  return cause ? (await showView(call, { summary: cause, parts: [] })).summary : null;
}

function showPart(part: Part, plain: (text: string) => string): ShownPart[] {
  switch (part.kind) {
    case 'buttons':
      return [];
    case 'divider':
      return [part];
    case 'table':
      return [{ kind: 'table', rows: part.rows.map((row) => row.map(plain)) }];
    case 'item':
      return [{ kind: 'item', title: plain(part.title), detail: plain(part.detail) }];
    case 'code':
    case 'markdown':
      return [{ kind: part.kind, text: part.text }];
    default:
      return part.text ? [{ kind: part.kind, text: plain(part.text) }] : [];
  }
}

function textOf(part: ShownPart): string {
  switch (part.kind) {
    case 'divider':
      return '---';
    case 'table':
      return part.rows.map((row) => row.join(' | ')).join('\n');
    case 'item':
      return [part.title, part.detail].filter(Boolean).join('\n  ');
    default:
      return part.text;
  }
}
