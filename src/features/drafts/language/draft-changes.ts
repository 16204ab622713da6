import { bare, POLITE } from './drafts.ts';

export type Instruction =
  | { kind: 'replace'; from: string; to: string }
  | { kind: 'add' | 'new_section'; section: string; text: string }
  | { kind: 'remove'; section: string };

const QUOTED = String.raw`(?:"([^"]*)"|[“「『]([^”」』]*)[”」』]|[‘']([^’']*)[’']|\x60([^\x60]*)\x60)`;
const SECTION = String.raw`["“「]?([^"“”「」:：\n]{1,60}?)["”」]?`;
const ZH_SECTION = `${SECTION} ?(?:这一?)?(?:章节|部分|一节|小节|节)`;
const instruction = (source: string): RegExp => new RegExp(`^(?:${source})$`, 'is');
const REPLACE = instruction(
  `(?:replace|change|把|将) ?${QUOTED} ?(?:with|to|by|改成|改为|换成|替换为|替换成) ?${QUOTED}[.。]?`,
);
const REPLACE_UNQUOTED = instruction(
  '(?:replace (.{1,200}?) with|change (.{1,200}?) to|[把将] ?(.{1,200}?) ?(?:改成|改为|换成|替换为|替换成)) ?(.{1,500}?)[.。]?',
);
const DELETE_TEXT = instruction(`(?:remove|delete|删除|删掉|去掉) ?${QUOTED}[.。]?`);
const REMOVE = instruction(
  `(?:remove|delete|drop) (?:the )?(?:section ${SECTION}|${SECTION} section)\\.?|(?:删除|删掉|去掉) ?${ZH_SECTION}。?|把 ?${ZH_SECTION}(?:删除|删掉|去掉)。?`,
);
const NEW_SECTION = instruction(
  `(?:add (?:a )?(?:new )?section (?:called |named )?|(?:新增|添加|增加)一?个?(?:章节|节) ?)${SECTION}[:：]\\s*(.+)`,
);
const ADD_SECTION_FIRST = instruction(
  `(?:add|append) (?:to|under|in) (?:the )?(?:section )?${SECTION}(?: section)?:\\s*(.+)|在 ?${SECTION} ?(?:章节|部分|一节)?[里中下]?面?(?:加上|加入|添加|补充|增加|加)(?:一[条句行点])?[:：]?\\s*(.+)`,
);
const ADD_TEXT_FIRST = instruction(
  `(?:add|append) (.+) (?:to|under) (?:the )?(?:section )?${SECTION}(?: section)?\\.?`,
);
const MAX_INSTRUCTION_LENGTH = 5000;

/** A change that needs no model. `exact` is false where a model might read the words otherwise. */
export function readInstruction(text: string): (Instruction & { exact: boolean }) | null {
  if (text.length > MAX_INSTRUCTION_LENGTH) return null;
  const said = text.trim().replace(POLITE, '');
  const groups = (pattern: RegExp): string[] =>
    pattern
      .exec(said)
      ?.slice(1)
      .filter((group) => group !== undefined) ?? [];
  const unquoted = (words: string): string => words.replace(/^["“「](.*)["”」][.。]?$/s, '$1');

  const [from, to = ''] = [...groups(REPLACE), ...groups(DELETE_TEXT)];
  if (from) return { kind: 'replace', from, to, exact: true };
  const [removed] = groups(REMOVE);
  if (removed) return { kind: 'remove', section: removed, exact: true };
  const [heading, body] = groups(NEW_SECTION);
  if (heading && body) return { kind: 'new_section', section: heading, text: unquoted(body), exact: true };
  const [section, added] = [...groups(ADD_SECTION_FIRST), ...groups(ADD_TEXT_FIRST).reverse()];
  if (section && added) {
    const exact = unquoted(added) !== added || /[:：]$/.test(said.slice(0, -added.length).trimEnd());
    return { kind: 'add', section, text: unquoted(added), exact };
  }
  const [old, fresh] = groups(REPLACE_UNQUOTED);
  return old && fresh ? { kind: 'replace', from: unquoted(old), to: unquoted(fresh), exact: false } : null;
}

const CHANGE =
  /^(?:also |and )?(?:make|rewrite|reword|rephrase|shorten|lengthen|expand|simplify|translate|polish|tighten|summari[sz]e|mention|say|explain|emphasi[sz]e|fix|correct|change|replace|add|append|include|remove|delete|drop|cut|move|put|use|update|revise|rename|improve|shorter|longer|more|less|too)\b|改|润色|精简|简短|简洁|缩短|扩写|重写|翻译|补充|加上|加一|添加|删[掉除]|去掉|换成|替换|[短长]一?[点些]|详细|正式/i;
const ABOUT_TODOS = /\b(?:remind|to-?do|my list)|提醒|待办|#\d/i;

/** In a draft's thread: whether this may be asking for a change to the draft. */
export function asksForChange(text: string): boolean {
  const said = bare(text);
  return CHANGE.test(said) && !ABOUT_TODOS.test(said);
}

/** Slack wraps the links that a person types. */
export function withoutLinkTokens(text: string): string {
  return text.replace(
    /<((?:https?|mailto):[^\s<>|]{1,2000})(?:\|([^<>\n]{1,500}))?>/g,
    (_token, url: string, label?: string) => (!label ? url : url.endsWith(label) ? label : `[${label}](${url})`),
  );
}
