import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { toWire } from '../../../lib/text/slack-wire.ts';
import type { ReadingContext } from '../../../lib/time/reading.ts';
import { mentionsTemplate } from '../../templates/language.ts';
import { skimMessage, skimScheduled } from '../../todos/language/index.ts';
import { MAX_SCHEDULED_LENGTH } from '../schedule.ts';
import {
  asksForSchedules,
  readScheduleChange,
  readScheduleRequest,
  type ScheduleChange,
  type ScheduleRequest,
  scheduleOpening,
  wordingsOf,
} from './schedules.ts';

export interface Understood {
  /** What the rules make of the text today; null if nothing. */
  workflow: string | null;
  /** The whole sentence, if it could also have meant a to-do. */
  said?: string;
}

export type NewSchedule = (ScheduleRequest & Understood) | { problem: 'usage' | 'tooLong' };

type ScheduleMatch =
  | { workflow: 'schedules'; input: object }
  | { workflow: 'schedule.change'; input: ScheduleChange }
  | { workflow: 'schedule.add'; input: NewSchedule };

/** A time and a request. Whether that is a schedule depends on what the other rules make of the request. */
interface Candidate {
  /** Each `asked` is put to the other rules in turn. The `text` of the first that they know is kept. */
  wordings: { text: string; asked: string }[];
  decide(known: { text: string; workflow: string } | null, hasModel: boolean): ScheduleMatch | null;
}

const SHOWS_TODOS = new Set(['todo.list', 'todo.plan', 'todo.export']);
/** In "remember that stand-up is every day at 9", the time is part of what is said. */
const TAKES_ANY_WORDS = /^(?:memory|template\.(?:save|delete))/;
/** "Schedule status meeting" and "schedule cost review" begin with a command's word, and are no commands. */
const PLAINLY_A_COMMAND = /^(?:tool [^\s.]+\.\S|report(?:$| only ))/i;
/** The words are for Errand to act on, whoever else could. */
const ADDRESSES_ERRAND = /^(?:please|can you|could you)\b|^\w+ (?:me|us)\b|^(?:请|帮我|幫我|给我|替我|自动)/i;
/** Errand can write a report, but "write the report every Friday" is how people note their own work. */
const OWN_WORK =
  /^(?:write|prepare|review|finish|submit|update|read|remember|remind)\b|^(?:写|寫|准备|整理|复盘|提交|更新|记得|记住|提醒)|^(?:send |发送?)?(?:the |my |a |我的)?(?:weekly report|周报)/i;
/** Work that is given to an assistant. Fetching the children and 给我妈打电话 are not. */
const ASSISTANT_WORK =
  /^(?:search|summari[sz]e|look up|(?:tell|send|give|show|write|find) (?:me|us))\b|^fetch\b.*\b(?:https?|\w*page|\w*site|url|feed|news|latest)\b|^(?:搜索|抓取|告诉我|[给帮]我(?![们的家妈爸爷奶姥外哥姐弟妹儿女孩老朋同自]))/i;
/** Looking is Errand's job when it has a workflow for those very words. */
const LOOKS_UP = /^(?:look|find|show|search)\b/i;
const ASKS_TO_BE_SHOWN =
  /^(?:please )?(?:show|send|list|give|tell|post|export|plan)\b|^(?:请|帮我)?(?:显示|顯示|列出|发|给我|告诉我|导出|推送|把)/i;

const add = (input: NewSchedule): ScheduleMatch => ({ workflow: 'schedule.add', input });

/** `text` has Slack's entities decoded. */
export function readAsSchedule(
  text: string,
  isCommand: boolean,
  context: ReadingContext,
): ScheduleMatch | Candidate | null {
  if (asksForSchedules(text)) return { workflow: 'schedules', input: {} };
  const opening = scheduleOpening(text, isCommand);
  const explicit = opening?.form === 'explicit';
  if (text.length > MAX_SCHEDULED_LENGTH) return explicit ? add({ problem: 'tooLong' }) : null;

  const asked = opening && readScheduleRequest(toWire(opening.text), context);
  // "/errand schedule show my to-dos every day" is a new one, whatever its first word.
  const change = asked ? null : readScheduleChange(text, isCommand);
  if (change) return { workflow: 'schedule.change', input: change };
  if (!opening || !asked?.text) return explicit ? add({ problem: 'usage' }) : null;

  const spelledOut = explicit || /\/(?:errand|todo) /i.test(opening.text);
  if (asked.mayBeName && opening.form === 'bare' && !spelledOut) return null;
  if (/^\/todo\b/i.test(asked.text)) return add({ ...asked, workflow: 'todo' });
  const { intent } = skimScheduled(asked.text, context).meaning;
  const asCommand = spelledOut || (opening.form === 'verb' && PLAINLY_A_COMMAND.test(asked.text));
  const plain = SHOWS_TODOS.has(intent) ? [asked.text] : wordingsOf(asked.text);
  const said = toWire(text);
  const isSure = (workflow: string | null, hasModel: boolean): boolean => {
    if (workflow === null)
      return hasModel && asked.leads && !!asked.timing.recurrence && ASSISTANT_WORK.test(asked.text);
    if (workflow.startsWith('todo.')) return showsTodos(asked, workflow);
    if (TAKES_ANY_WORDS.test(workflow)) return false;
    return opening.form === 'verb' || isForErrand(asked, { said, polite: opening.polite, context });
  };
  return {
    wordings: [
      ...(asCommand ? [{ text: asked.text, asked: `/errand ${asked.text}` }] : []),
      ...plain.map((wording) => ({ text: wording, asked: decodeSlackText(wording) })),
    ],
    decide(known, hasModel) {
      const input = { ...asked, workflow: intent.startsWith('todo.') ? intent : null, ...known };
      if (spelledOut) return add(input);
      return isSure(input.workflow, hasModel) ? add({ ...input, said }) : null;
    },
  };
}

/** "Every morning at 8 show my overdue to-dos", but not "what is due every Monday" or "show my to-dos for tomorrow". */
function showsTodos({ text, timing, to, leads }: ScheduleRequest, workflow: string): boolean {
  const repeats = timing.recurrence !== null;
  const isWhenToShow = repeats
    ? leads || timing.stated.time || timing.recurrence === 'FREQ=DAILY'
    : leads && timing.stated.time;
  return SHOWS_TODOS.has(workflow) && (ASKS_TO_BE_SHOWN.test(text) || to.kind === 'direct') && isWhenToShow;
}

/** Most sentences with a single time are to-dos, even about things that Errand can do. */
function isForErrand(
  { text, timing, to, leads }: ScheduleRequest,
  { said, polite, context }: { said: string; polite: boolean; context: ReadingContext },
): boolean {
  const addressed = polite || ADDRESSES_ERRAND.test(text) || mentionsTemplate(text) || to.kind !== 'unsaid';
  if (OWN_WORK.test(text) && !addressed) return false;
  if (timing.recurrence || timing.problem?.kind === 'unsupported') return true;
  if (!timing.stated.time || !(leads || mentionsTemplate(text))) return false;
  return addressed || LOOKS_UP.test(text) || skimMessage(said, context).meaning.intent === 'unknown';
}
