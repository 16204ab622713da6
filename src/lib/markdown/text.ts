const FENCE = /^\s*(`{3,}|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)$/;
const NUMBERING = /^(?:\d+(?:\.\d+)*[.)、]?\s+|\d+[.)、]|[一二三四五六七八九十]+[、.]\s*)/;

export interface Line {
  /** Counted from 1. */
  number: number;
  text: string;
  /** It is a fence, or inside one. */
  code: boolean;
  heading: { level: number; title: string } | null;
}

export interface Section {
  title: string;
  level: number;
  /** Indexes of its heading's line, and of the line after its last. Its subsections are inside. */
  from: number;
  to: number;
}

export function linesOf(markdown: string): Line[] {
  let fence: string | null = null;
  return markdown.split('\n').map((text, index) => {
    const mark = FENCE.exec(text)?.[1];
    const code = fence !== null || mark !== undefined;
    if (fence === null) fence = mark ?? null;
    else if (mark?.startsWith(fence) && text.trim() === mark) fence = null;
    const [, hashes, title] = (code ? null : HEADING.exec(text)) ?? [];
    const heading = hashes && title ? { level: hashes.length, title: title.trim().replace(/ #+$/, '') } : null;
    return { number: index + 1, text, code, heading };
  });
}

export function sectionsOf(lines: Line[]): Section[] {
  const sections: Section[] = [];
  const open: Section[] = [];
  for (const [index, { heading }] of lines.entries()) {
    if (!heading) continue;
    while ((open.at(-1)?.level ?? 0) >= heading.level) Object.assign(open.pop() ?? {}, { to: index });
    const section = { ...heading, from: index, to: lines.length };
    sections.push(section);
    open.push(section);
  }
  return sections;
}

/** The second-level headings that have text under them, which is what a template requires. */
export function filledHeadings(markdown: string): string[] {
  const lines = linesOf(markdown);
  return sectionsOf(lines)
    .filter(({ level, from, to }) => level === 2 && lines.slice(from + 1, to).some(({ text }) => text.trim()))
    .map(({ title }) => title);
}

/** Headings are the same whatever their case, numbering, emphasis and punctuation. */
export function headingKey(title: string): string {
  const bare = title.normalize('NFKC').replace(/[*_`]/g, '').trim().replace(NUMBERING, '');
  return bare.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '') || bare;
}

/** The first line, if that is a top heading. */
export function titleOf(markdown: string): string | null {
  const heading = linesOf(markdown.trimStart().split('\n', 1)[0] ?? '')[0]?.heading;
  return heading?.level === 1 ? heading.title : null;
}

export function withoutTitle(markdown: string): string {
  return titleOf(markdown) === null ? markdown : markdown.trimStart().replace(/^.*\n*/, '');
}

/** For putting a person's words into a document as they are, on one line. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .split(/(https?:\/\/[^\s<>|]+)/)
    .map((part, index) =>
      index % 2 === 1 ? part : part.replace(/[\\`*[\]<|~]|&(?=#?\w{1,32};)|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&'),
    )
    .join('')
    .replace(/^(?:[#>+-])|[.)](?<=^\d+.)(?= )/, '\\$&');
}
