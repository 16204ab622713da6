import type { NewDraft } from '../../../../servers/drafts/contract/draft.ts';
import {
  type Agent,
  type Chat,
  defineAgent,
  fillPlaceholders,
  findSkill,
  Refusal,
  readSkillFile,
  type Services,
  type StepContext,
} from '../../../index.ts';
import { escapeMarkdown, filledHeadings } from '../../../lib/markdown/text.ts';
import type { Language } from '../../../lib/text/language.ts';
import { addDays } from '../../../lib/time/due.ts';
import { withoutLinkTokens } from '../language/draft-changes.ts';
import { messages } from '../wording.ts';

/** Four lists of the longest titles must still fit in a draft. */
export const MAX_LISTED = 300;
const MAX_LIST_LENGTH = 25_000;

export interface Listed {
  items: string[];
  total: number;
}

export interface Week {
  monday: string;
  language: Language;
  todos: Listed;
  tasks: Listed;
  /** Due by the week's end, and not done. */
  open?: Listed;
  next: Listed;
}

export async function listed(chat: Chat, texts: string[], total = texts.length): Promise<Listed> {
  const items: string[] = [];
  let left = MAX_LIST_LENGTH;
  for (const text of await withNames(chat, texts.slice(0, MAX_LISTED))) {
    const item = escapeMarkdown(withoutLinkTokens(text));
    left -= item.length;
    if (left >= 0) items.push(item);
  }
  return { items, total };
}

/** The template gives the layout and code the facts. A model, if there is one, writes only the summary. */
export async function writeReport(
  { skills, agents }: Pick<Services, 'skills' | 'agents'>,
  task: StepContext,
  { monday, language, todos, tasks, open = { items: [], total: 0 }, next }: Week,
): Promise<NewDraft> {
  const t = messages(language).drafts.weekly;
  const skill = findSkill((await skills.current()).skills, 'weekly-report');
  if (!skill) throw new Refusal(t.noSkill);
  const file = `templates/${language}.md`;
  const template = await readSkillFile(skill, file, messages(task.language).skills);

  const bullets = ({ items, total }: Listed): string =>
    [...items, ...(total > items.length ? [t.more(total - items.length)] : [])].map((item) => `- ${item}`).join('\n') ||
    t.nothing;
  const facts = {
    person: escapeMarkdown(task.person.name),
    from: monday,
    to: addDays(monday, 6),
    summary: t.summary(todos.total, tasks.total),
    todo_count: todos.total,
    task_count: tasks.total,
    todos: bullets(todos),
    tasks: bullets(tasks),
    open: bullets(open),
    next: bullets(next),
  };
  const { missing } = fillPlaceholders(template, facts);
  if (missing.length > 0) throw new Refusal(t.unknownPlaceholders(file, missing, Object.keys(facts)));

  const prompt = `Write only the summary of this weekly report, in ${language === 'zh' ? 'Chinese' : 'English'}: two or three sentences, with no heading. The method:\n\n${skill.body}`;
  const material = {
    Finished: facts.todos,
    Tasks: facts.tasks,
    Open: facts.open,
    Next: facts.next,
    Counts: facts.summary,
  };
  const hasWork = todos.total + tasks.total > 0;
  const prose = hasWork ? await agents.ask(task, 'document-writer', { prompt, material }) : null;
  const summary = prose ? `${prose}\n\n${facts.summary}` : facts.summary;

  const count = ([name = '', ...aliases]: string[], value: number) => ({ name, aliases, value });
  return {
    kind: 'weekly-report',
    title: `${t.title} ${monday}`,
    markdown: fillPlaceholders(template, { ...facts, summary }).text,
    sources: [{ title: t.todoSource }, { title: t.taskSource }],
    metrics: [count(t.finishedTodos, todos.total), count(t.completedTasks, tasks.total)],
    quoted: [fillPlaceholders(template, facts).text],
    requiredSections: filledHeadings(fillPlaceholders(template, facts).text),
  };
}

export const documentWriter: Agent = defineAgent({
  name: 'document-writer',
  instructions:
    'You write and revise documents in Markdown, in the language of the document or request, from the material that you are given. Copy its figures exactly and bring none of your own: each is checked before publishing. Cite only the listed sources, as [1], and add no links. Keep the required sections.',
  tier: 'strong',
  skills: ['writing-style'],
});

const MENTION = /<([@#!])([\w^]+)(?:\|@?([^<>]*))?>/g;
const MAX_LOOKED_UP = 20;

/** A document is read outside Slack, where a mention's id means nothing. */
async function withNames(chat: Chat, texts: string[]): Promise<string[]> {
  const mentioned = [...texts.join('\n').matchAll(MENTION)].flatMap(([, sigil, id, label]) =>
    sigil === '@' && id && !label ? id : [],
  );
  const names = new Map<string, string | undefined>();
  for (const id of [...new Set(mentioned)].slice(0, MAX_LOOKED_UP)) names.set(id, (await chat.profile(id))?.name);
  const named = (_token: string, sigil: string, id: string, label?: string): string =>
    (sigil === '#' ? '#' : '@') + (label || names.get(id) || id);
  return texts.map((text) => text.replace(MENTION, named));
}
