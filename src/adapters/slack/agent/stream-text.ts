/** Invisible, and enough to keep Slack from reading a name or an address. */
const JOINER = '\u2060';

/**
 * Slack itself reads a stream's Markdown, and takes no `verbatim` or `unfurl_links` with it. So nothing in a stream is a
 * mention, a link or an image: its links come alive with the final edit. More text only ever adds to the result.
 */
export function streamText(markdown: string): string {
  return markdown
    .replace(/\]\([^\s)]*\)?/g, ']')
    .replace(/[&<]/g, (character) => (character === '&' ? '&amp;' : '&lt;'))
    .replace(/(?<=[@#])(?=[^\s#])|(?<=\])(?=[:(])|(?<=:)(?=\/)|(?<=\S\.)(?=\p{L})/gu, JOINER);
}
