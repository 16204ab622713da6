import { headingKey, type Line, linesOf, type Section, sectionsOf } from '../../../lib/markdown/text.ts';
import type { Instruction } from '../language/draft-changes.ts';
import { messages } from '../wording.ts';

const LIST_ITEM = /^(?:[-*+]|(\d+)[.)]) (?:\[[ x]\] )?/;
/** What stands in a section that has nothing to list. */
const PLACEHOLDERS = (['en', 'zh'] as const).map((language) => messages(language).drafts.weekly.nothing);

export type Followed = { markdown: string } | { missing: 'text' | 'section'; name: string };

/** Makes a change that needs no model. */
export function follow(markdown: string, instruction: Instruction): Followed {
  if (instruction.kind === 'replace') {
    const { from, to } = instruction;
    const changed = markdown.split(from).join(to);
    return markdown.includes(from) ? { markdown: changed } : { missing: 'text', name: from };
  }
  if (instruction.kind === 'new_section') {
    return { markdown: `${markdown.trimEnd()}\n\n## ${instruction.section}\n\n${instruction.text}\n` };
  }
  const lines = linesOf(markdown);
  const section = findSection(lines, instruction.section);
  if (!section) return { missing: 'section', name: instruction.section };
  const texts = lines.map(({ text }) => text);
  if (instruction.kind === 'remove')
    return { markdown: texts.toSpliced(section.from, section.to - section.from).join('\n') };

  const last = texts.findLastIndex((text, index) => index < section.to && text.trim() !== '');
  const before = lines.findLast(({ text }, index) => index < last && text.trim() !== '');
  if (before?.heading && PLACEHOLDERS.includes(texts[last]?.trim() ?? ''))
    return { markdown: texts.with(last, instruction.text).join('\n') };
  const item = LIST_ITEM.exec(texts[last] ?? '');
  const marker = item?.[1] ? `${Number(item[1]) + 1}. ` : item?.[0].replace('[x]', '[ ]');
  const added = marker ? [marker + instruction.text.replace(LIST_ITEM, '')] : ['', instruction.text];
  return { markdown: texts.toSpliced(last + 1, 0, ...added).join('\n') };
}

export function sectionTitles(markdown: string): string[] {
  return belowTitle(linesOf(markdown)).map(({ title }) => title);
}

function belowTitle(lines: Line[]): Section[] {
  return sectionsOf(lines).filter(({ from, level }) => from > 0 || level > 1);
}

/** By its whole heading, or by words that only one heading has. */
function findSection(lines: Line[], name: string): Section | undefined {
  const key = headingKey(name);
  const sections = belowTitle(lines);
  const partly = sections.filter(({ title }) => key.length > 1 && headingKey(title).includes(key));
  return sections.find(({ title }) => headingKey(title) === key) ?? (partly.length === 1 ? partly[0] : undefined);
}
