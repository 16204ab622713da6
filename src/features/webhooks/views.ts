import type { Button, Part, View } from '../../index.ts';
import { runbookButton } from '../runbooks/prepare.ts';
import type { WebhookNotice } from './delivery.ts';
import type { Messages } from './wording.ts';

export interface StormCount {
  kind: string;
  all: number;
  firing: number;
  resolved: number;
}

const LISTED_KINDS = 8;

export function headlineOf({ state, title }: WebhookNotice, t: Messages['webhooks']): string {
  return state ? t[state](title) : title;
}

export function offerButtons({ offers }: WebhookNotice): Button[] {
  return offers.map(({ title, ...request }) => runbookButton(title, request));
}

export function noticeView(notice: WebhookNotice, t: Messages['webhooks']): View {
  const summary = headlineOf(notice, t);
  const { lines, link } = notice;
  const parts: Part[] = [
    { kind: 'text', text: summary, strong: true },
    { kind: 'text', text: lines.filter(Boolean).join('\n') },
  ];
  if (link) parts.push({ kind: 'note', text: `<${link}|${t.source}>` });
  if (notice.offers.length > 0) parts.push({ kind: 'buttons', buttons: offerButtons(notice) });
  return { summary, parts };
}

/** `counts` are by kind, the largest first. */
export function stormView(hook: string, storm: string, counts: StormCount[], t: Messages['webhooks']): View {
  const sum = (of: StormCount[], field: 'all' | 'firing' | 'resolved'): number =>
    of.reduce((total, count) => total + count[field], 0);
  const summary = t.storm(sum(counts, 'all'), hook, sum(counts, 'firing'), sum(counts, 'resolved'));
  const lines = counts.slice(0, LISTED_KINDS).map(({ kind, all }) => `• ${kind} × ${all}`);
  if (counts.length > LISTED_KINDS) lines.push(t.more(sum(counts.slice(LISTED_KINDS), 'all')));
  const show: Button = { label: t.show, action: { kind: 'run', name: 'alerts', input: { storm }, apart: true } };
  return {
    summary,
    parts: [
      { kind: 'text', text: summary, strong: true },
      { kind: 'text', text: lines.join('\n') },
      { kind: 'note', text: t.folded },
      { kind: 'buttons', buttons: [show] },
    ],
  };
}
