import { emojify } from 'node-emoji';
import { createElement, Fragment, type ReactNode } from 'react';
import type { Image, TextObject } from '../../content/block-types.ts';
import { decodeEntities, parseMrkdwn, type Span } from '../../content/mrkdwn.ts';
import { readPermalink } from '../permalink.ts';
import { formatTime } from '../time.ts';
import { nameOf, useViewer, type Viewer } from '../viewer.ts';

const TAGS = { bold: 'strong', italic: 'em', strike: 's', code: 'code', pre: 'pre', quote: 'blockquote' };

export function Text({ of }: { of: TextObject | Image }): ReactNode {
  // Showing an image would mean fetching it from elsewhere.
  if (of.type === 'image') return <small>[Image: {of.alt_text}]</small>;
  if (of.type === 'mrkdwn') return <Mrkdwn source={of.text} findsUrls={!of.verbatim} />;
  return <div className="text">{plain(of)}</div>;
}

export function plain(text: TextObject | undefined): string {
  const decoded = decodeEntities(text?.text ?? '');
  return text?.emoji === false ? decoded : emojify(decoded);
}

export function Mrkdwn({ source, findsUrls }: { source: string; findsUrls: boolean }): ReactNode {
  const viewer = useViewer();
  const linked = findsUrls ? source.replace(/<[^<>]*>|(https?:\/\/[^\s<>|*`]*[\w/])/g, wrapBareUrl) : source;
  return <div className="text">{draw(parseMrkdwn(linked), viewer, false)}</div>;
}

export function Mention({ source }: { source: string }): ReactNode {
  return draw(parseMrkdwn(source), useViewer(), false);
}

/** A link to a message stays on this page, where `usePlace` follows it. */
export function Link({ url, children }: { url: string; children: ReactNode }): ReactNode {
  const permalink = readPermalink(url, useViewer().channels);
  if (permalink) return <a href={permalink.path}>{children}</a>;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

export function isWebLink(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url);
}

/** Draws a list whose items have no identity beyond their position. */
export function inOrder(nodes: ReactNode[]): ReactNode {
  return nodes.map((node, position) => createElement(Fragment, { key: position }, node));
}

function wrapBareUrl(whole: string, url: string | undefined): string {
  return url ? `<${url}>` : whole;
}

function draw(spans: Span[], viewer: Viewer, inCode: boolean): ReactNode {
  return inOrder(spans.map((span) => drawSpan(span, viewer, inCode)));
}

function drawSpan(span: Span, viewer: Viewer, inCode: boolean): ReactNode {
  switch (span.kind) {
    case 'text':
      return inCode ? span.text : emojify(span.text);
    case 'user':
      return <span className="mention">@{nameOf(span.id, viewer)}</span>;
    case 'channel':
      return <span className="mention">#{viewer.channels.find(({ id }) => id === span.id)?.name ?? 'private'}</span>;
    case 'broadcast':
      return <span className="mention">{span.label}</span>;
    case 'date':
      return span.format.replace(/\{(date|time)\w*\}/g, (_, style) => formatTime(span.seconds, style, viewer.me));
    case 'link':
      if (!isWebLink(span.url)) return span.label;
      return <Link url={span.url}>{span.label}</Link>;
    default:
      return createElement(TAGS[span.kind], {}, draw(span.children, viewer, ['code', 'pre'].includes(span.kind)));
  }
}
