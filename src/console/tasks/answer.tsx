import { createElement, type ReactNode } from 'react';
import type { AnswerPart } from '../contract.ts';
import { inOrder, Markdown } from '../parts/markdown.tsx';

const TAGS = { heading: 'h4', strong: 'h5', text: 'p', note: 'small', code: 'pre' };

export function Answer({ parts }: { parts: AnswerPart[] }): ReactNode {
  return <div className="prose answer">{inOrder(parts.map(partOf))}</div>;
}

function partOf(part: AnswerPart): ReactNode {
  if (part.kind === 'markdown') return <Markdown text={part.text} />;
  if (part.kind !== 'table') return createElement(TAGS[part.kind], null, part.text);
  const rowOf = (cells: string[], index: number): ReactNode => (
    <tr>{inOrder(cells.map((cell) => createElement(index === 0 ? 'th' : 'td', null, cell)))}</tr>
  );
  return (
    <table>
      <tbody>{inOrder(part.rows.map(rowOf))}</tbody>
    </table>
  );
}
