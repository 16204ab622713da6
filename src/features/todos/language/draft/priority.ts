import type { Priority } from '../../../../../servers/todos/contract/todo.ts';
import { type Folded, type Span, spanOf } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';

const LEVELS: Record<Priority, string> = {
  high: anyOf('high highest hi top urgent critical p0 p1 最高 很高 较高 极高 高 紧急'),
  medium: anyOf('medium med normal mid regular p2 中等 中 普通 一般 正常'),
  low: anyOf('low lowest lo p3 p4 最低 较低 很低 低'),
};
const LEVEL = part`(?<high>${LEVELS.high})|(?<medium>${LEVELS.medium})|(?<low>${LEVELS.low})`;
const PRIORITY = part`priority|prio|pri`;
const IT_IS = part`(?:(?:it's|it is|this is|that's|with|as|at|make it|mark it) )?(?:an? )?(?:very |super |really )?`;

const OPENS = part`(?<=^|[,;:.!(\[-] ?)`;
/** In "fix !important" the mark begins a word, and ends no sentence. */
const NO_SIGIL = part`(?<!(?:^|[^a-z0-9!])!(?=important))`;
const CLOSES = part`(?= ?(?:$|[,;:.!)\]#-]))`;

const LOW_WORDS = part`(?:not|isn't) (?:very |that |so )?(?:urgent|important)|non-?urgent|no (?:rush|hurry)|
  when(?:ever)? (?:i|you) (?:get|have) (?:a chance|time)`;
const CHINESE_LOW = part`不太?(?:着急|紧急|急|重要)`;
const CHINESE_HIGH = part`(?:很|非常|十分|特别|比较)?(?:紧急|重要|加急|急)`;

/** Words that only say how much it matters, and so leave the title. The first that matches decides. */
const MARKS: RegExp[] = [
  pattern`\b${IT_IS}not (?:an? )?(?<low>(?:high[ -])?${PRIORITY})\b`,
  pattern`\b${IT_IS}${LEVEL}[ -]${PRIORITY}\b`,
  pattern`\b${IT_IS}${PRIORITY}(?: ?[:=] ?| is | to | )${LEVEL}\b(?! (?:school|tea|level))`,
  pattern`优先[级度](?:[:=是为]|[设改调][置整]?[为成到]?)? ?${LEVEL}(?![的于])`,
  pattern`(?<![提升调降拉抬])${LEVEL}优(?:先[级度]?|${CLOSES})的?`,
  pattern`(?<![a-z0-9!])!${LEVEL}\b`,
  pattern`(?<![a-z0-9/.#-]|\b(?:the|that|last|our) )(?:(?<high>p[01])|(?<medium>p2)|(?<low>p[34]))(?![a-z0-9/-]|\.\d)`,
  pattern`\b${IT_IS}(?<low>${LOW_WORDS})\b`,
  pattern`(?<low>${CHINESE_LOW})${CLOSES}`,
  pattern`${OPENS}${NO_SIGIL}${IT_IS}(?<high>urgent|important|critical|${CHINESE_HIGH})${CLOSES}!*`,
  pattern`\b(?<high>asap|urgently|as soon as possible)\b|\b${IT_IS}(?<![a-z] is )urgent${CLOSES}!*|^urgent (?!care)`,
  pattern`(?<high>(?:很|非常|十分|特别)(?:紧急|重要|急)|紧急|加急)${CLOSES}|^【(?:紧急|重要|加急)】`,
];

/** These raise the priority and are also part of what there is to do: "fix the urgent bug". */
export const URGENT_WITHIN =
  /\b(?:urgent\b(?! care)|high[ -]priority)|(?<![提升调拉抬])高优先级|紧急(?!联系|出口|通道|预案|状态)|加急|尽快/;

/** With `§` for the mark: "close the high priority tickets". */
const DESCRIBES_NOUN = /[a-z] (?:the|all|any|our|my|these|those|open) § [a-z]|(?:所有|全部|[把将])的?§[\u3400-\u9fff]/;

export interface FoundPriority {
  priority: Priority | null;
  spans: Span[];
}

export function findPriority({ text }: Folded): FoundPriority {
  const matches = MARKS.flatMap((mark) => {
    const match = mark.exec(text);
    return match && !DESCRIBES_NOUN.test(`${text.slice(0, match.index).slice(-30)}§${text.slice(spanOf(match).end)}`)
      ? [match]
      : [];
  });
  const [first] = matches;
  if (!first) return { priority: URGENT_WITHIN.test(text) ? 'high' : null, spans: [] };
  const priorityOf = ({ groups }: RegExpExecArray): Priority =>
    groups?.low ? 'low' : groups?.medium ? 'medium' : 'high';
  const priority = priorityOf(first);
  return { priority, spans: matches.filter((match) => priorityOf(match) === priority).map(spanOf) };
}

const LEVEL_ALONE = pattern`^${LEVEL}$`;

/** "High", as the whole of an answer or the end of "make it high". */
export function priorityNamed(text: string): Priority | null {
  const groups = LEVEL_ALONE.exec(text)?.groups;
  if (!groups) return null;
  return groups.high ? 'high' : groups.low ? 'low' : 'medium';
}
