import { lexer, type Token, walkTokens } from 'marked';
import { ReactParser, ReactRenderer } from 'marked-react';
import { createElement, memo, type ReactNode } from 'react';

// Stored text is untrusted, so an image becomes a link to it and raw HTML shows as it was typed.
const renderer: Partial<ReactRenderer> = {
  link: (href, text) => <SafeLink to={href.replaceAll('&amp;', '&')}>{text}</SafeLink>,
  image: (src, alt) => <SafeLink to={src.replaceAll('&amp;', '&')}>{alt || src}</SafeLink>,
  html: (html) => <span>{html}</span>,
  // The page's own headings are h1 and h2.
  heading: (text, level) => createElement(`h${Math.min(level + 2, 6)}`, null, text),
};

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  try {
    const tokens = lexer(text);
    void walkTokens(tokens, adjustToken);
    return <div className="prose">{new ReactParser({ renderer: new ReactRenderer({ renderer }) }).parse(tokens)}</div>;
  } catch {
    // Quotes or lists nested deeper than the stack.
    return <pre>{text}</pre>;
  }
});

function adjustToken(token: Token): void {
  // marked-react decodes entities in inline code, and those with no semicolon, such as the `&reg` of `&region=`.
  if (token.type === 'codespan') token.text = token.text.replaceAll('&', '&amp;');
  if (token.type === 'text') token.text = token.text.replace(/&(?!#?\w+;)/g, '&amp;');
  // Its checkbox is an unlabelled input outside the item's paragraph, so a character stands in for it.
  if (token.type === 'list_item') token.task = false;
  if (token.type === 'checkbox') Object.assign(token, { type: 'text', text: token.checked ? '☑ ' : '☐ ' });
}

/** A link only if it leads to the web or a mailbox. */
export function SafeLink({ to, children }: { to: string | null | undefined; children: ReactNode }): ReactNode {
  if (!to || !/^(?:https?:\/\/|mailto:)/i.test(to)) return children;
  return (
    <a href={to} title={to} target="_blank" rel="noreferrer noopener">
      {children}
    </a>
  );
}
