import { findSkill, type Part, readSkillFile, type SkillLibrary } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';

const SKILL = 'experiment-report';
const BARE_TEMPLATE = '{{summary}}{{findings}}{{explanation}}{{metrics}}{{runs}}{{next_steps}}{{problems}}';

/** A team's own skill of this name may have no template. The report then goes without headings. */
export async function readTemplate(library: SkillLibrary, language: Language): Promise<string> {
  const skill = findSkill((await library.current()).skills, SKILL);
  return skill ? readSkillFile(skill, `templates/report.${language}.md`).catch(() => BARE_TEMPLATE) : BARE_TEMPLATE;
}

/** Only the template is Markdown, so that a run's name stays text. A heading with nothing under it is left out. */
export function fillTemplate(template: string, sections: Record<string, Part[]>): Part[] {
  const filled = new Map(Object.entries(sections));
  return template.split(/^(?=#{1,6} )/m).flatMap((section): Part[] => {
    const [, level, title, body = section] = /^(#{1,6}) (.*)([\s\S]*)/.exec(section) ?? [];
    const parts = body.split(/(\{\{\s*\w+\s*\}\})/).flatMap((piece): Part[] => {
      const [, name = ''] = /^\{\{\s*(\w+)/.exec(piece) ?? [];
      return filled.get(name) ?? (piece.trim() ? [{ kind: 'markdown', text: piece.trim() }] : []);
    });
    if (title === undefined || (parts.length === 0 && level !== '#')) return parts;
    return [level === '#' ? { kind: 'heading', text: title } : { kind: 'text', text: title, strong: true }, ...parts];
  });
}
