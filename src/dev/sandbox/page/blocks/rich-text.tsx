import { emojify } from 'node-emoji';
import { createElement, type ReactNode } from 'react';
import type { Inline, RichList, RichText, Table } from '../../content/block-types.ts';
import { readInline } from '../../content/visible-text.ts';
import { inOrder, isWebLink, Link, Mention } from './text.tsx';

const PASSAGE_TAGS = { rich_text_section: 'div', rich_text_quote: 'blockquote', rich_text_preformatted: 'pre' };
const STYLE_TAGS = [
  ['code', 'code'],
  ['bold', 'strong'],
  ['italic', 'em'],
  ['strike', 's'],
] as const;
const MARKERS = { bullet: ['disc', 'circle', 'square'], ordered: ['decimal', 'lower-alpha', 'lower-roman'] };
const INDENT_PIXELS = 22;

export function RichTextBlock({ block }: { block: RichText }): ReactNode {
  const passages = block.elements.map((passage) =>
    passage.type === 'rich_text_list'
      ? drawList(passage)
      : createElement(PASSAGE_TAGS[passage.type], {}, inOrder(passage.elements.map(drawInline))),
  );
  return <div className="text">{inOrder(passages)}</div>;
}

export function TableBlock({ block }: { block: Table }): ReactNode {
  const drawCell = (cell: Table['rows'][number][number], column: number): ReactNode => (
    <td style={{ textAlign: block.column_settings?.[column]?.align }}>
      {cell.type === 'raw_text' ? <div className="text">{cell.text}</div> : <RichTextBlock block={cell} />}
    </td>
  );
  return (
    <div className="table">
      <table>
        <tbody>{inOrder(block.rows.map((row) => createElement('tr', {}, inOrder(row.map(drawCell)))))}</tbody>
      </table>
    </div>
  );
}

function drawList({ style, elements, indent = 0, offset = 0, border }: RichList): ReactNode {
  const list = createElement(
    style === 'ordered' ? 'ol' : 'ul',
    { start: offset + 1, style: { marginLeft: indent * INDENT_PIXELS, listStyleType: MARKERS[style][indent % 3] } },
    inOrder(elements.map((item) => createElement('li', {}, inOrder(item.elements.map(drawInline))))),
  );
  return border ? <blockquote>{list}</blockquote> : list;
}

function drawInline(inline: Inline): ReactNode {
  const text = readInline(inline);
  if (inline.type === 'emoji') return emojify(text);
  if (inline.type === 'user' || inline.type === 'channel') {
    return <Mention source={inline.user_id ? `<@${inline.user_id}>` : `<#${inline.channel_id}>`} />;
  }
  if (inline.type !== 'text' && inline.type !== 'link') return <span className="mention">{text}</span>;
  const styled = STYLE_TAGS.reduce<ReactNode>(
    (inner, [style, tag]) => (inline.style?.[style] ? createElement(tag, {}, inner) : inner),
    text,
  );
  if (!inline.url || !isWebLink(inline.url)) return styled;
  return <Link url={inline.url}>{styled}</Link>;
}
