import { pattern, unquoted } from '../../experiments/language/experiments.ts';

/** The files, folders and pages that a request names. */
export interface Picks {
  paths: string[];
  pages: string[];
}

const SLACK_LINK = /<(https?:[^\s<>|]{1,2000})(?:\|([^<>\n]{0,500}))?>/g;
const PAGE = /\bhttps?:\/\/[^\s<>"“”，。；、）`]{1,2000}/gi;
const EXTENSION = String.raw`\.(?:md|markdown|txt|pdf|docx|rst|html?|csv|tsv|jsonl?|ya?ml|log|py|ipynb|tex)`;
const LONE_FILE = new RegExp(`^[^/]+${EXTENSION}$`, 'i');
const LETTER = String.raw`[\w./~+-]`;
/** Chinese has no spaces, so a name in Chinese starts after a slash or a space. */
const NAME_LETTER = String.raw`[\w./~+\u4e00-\u9fff-]`;
const PATH = new RegExp(
  pattern(
    `["“\`]([^"“”\`\\n]{1,300}(?:${EXTENSION}|/))["”\`]`,
    // Any other words in quotes are a name, whatever they hold.
    '["“][^"“”\\n]{1,300}["”]',
    `(?<!${LETTER})((?:${LETTER}{1,100}/${NAME_LETTER}{1,200}?|${LETTER}{1,200})${EXTENSION})(?![\\w/]|\\.\\w)`,
    `(?<=^|[\\s:：、])([\\u4e00-\\u9fff]{1,40}${EXTENSION})\\b`,
    `(?<!${LETTER})(\\w${LETTER}{0,200}/)(?![\\w\\u4e00-\\u9fff])`,
    `\\b(?:from|in|using|with|and|on) the (${LETTER}{1,200}) (?:folder|directory)\\b`,
    `(?<!${LETTER})(${LETTER}{1,200}) ?(?:文件夹|目录)[里中下]?的?`,
  ).source,
  'gi',
);
/** Stands where a pick was, so that the words that led to it can go too. */
const GAP = '\uE000';
const LEAD = String.raw`\b(?:using|use|from|with|based on|drawing on|see|in|and|plus|the|these|this|files?|pages?|sources?)\b|参考|参见|基于|根据|结合|使用|以及|文件|网页|页面|资料|[和与及用]`;
const LED_GAP = new RegExp(`(?:(?:${LEAD}|[,，、:：])\\s?){0,8}(?:[<(（\`]${GAP}[>)）\`]|${GAP})\\s?`, 'gi');

export function takePicks(text: string): Picks & { rest: string } {
  const paths: string[] = [];
  const pages: string[] = [];
  const take = (list: string[], found: string): string => {
    if (!list.includes(found)) list.push(found);
    return GAP;
  };
  const rest = text
    // Slack takes notes.md for a host in Moldova.
    .replace(SLACK_LINK, (_link, url: string, label = '') =>
      LONE_FILE.test(label) && url === `http://${label}` ? label : take(pages, url),
    )
    .replace(PAGE, (url) => {
      const address = url.replace(url.includes('(') ? /[.,;:!?]{1,5}$/ : /[.,;:!?)]{1,5}$/, '');
      return take(pages, address) + url.slice(address.length);
    })
    .replace(PATH, (words, ...groups: string[]) => {
      const path = groups.slice(0, 6).find(Boolean);
      return path ? take(paths, path) : words;
    })
    .replace(LED_GAP, ' ');
  return { paths, pages, rest: rest.replace(/[ \t]+/g, ' ').trim() };
}

/** What was typed into a field of a form: one to a line, or between commas. */
export function entriesOf(typed: unknown): string[] {
  const entries = typeof typed === 'string' ? typed.split(/\n|[，、]|,(?=\s)/) : [];
  return [...new Set(entries.map((entry) => unquoted(entry.trim())).filter(Boolean))];
}
