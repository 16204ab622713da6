import {
  type Button,
  DOT,
  defineWorkflow,
  nameKey,
  type Part,
  Refusal,
  type Skill,
  type SkillLibrary,
  type SkillSet,
  type Skipped,
  shorten,
  type View,
  type Workflow,
} from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { localized, type Messages, messages } from './wording.ts';

/** Skills, then skipped files, to a page: together well inside a message's 50 blocks. */
const PAGE = 20;
const SKIPPED_PAGE = 10;
const SHOWN_WARNINGS = 10;
const SHOWN_BODY = 2500;

export function skills(library: SkillLibrary): Workflow {
  return defineWorkflow<{ text?: string; page?: number }>({
    name: 'skills',
    version: 1,
    command: 'skills',
    title: localized((t) => t.skills.title),
    risk: 'read',
    start: 'read',
    label: localized((t) => t.step.read),
    async run(task, { text = '', page = 0 }) {
      const name = decodeSlackText(text).trim();
      const t = messages(task.language);
      const set = await library.current();
      return { view: name ? detail(t, named(t, set, name)) : listing(t, set, page) };
    },
  });
}

function listing({ skills: t, button }: Messages, set: SkillSet, asked: number): View {
  const shadowed = set.shadowed.flatMap(({ path, label, warnings: [reason] }): Skipped[] =>
    reason ? [{ path, label, reason }] : [],
  );
  const unused = [...set.skipped, ...shadowed];
  const last = Math.max(1, Math.ceil(set.skills.length / PAGE), Math.ceil(unused.length / SKIPPED_PAGE)) - 1;
  const page = Math.min(asked, last);
  const shown = set.skills.slice(page * PAGE, (page + 1) * PAGE);
  const reasons = unused.slice(page * SKIPPED_PAGE, (page + 1) * SKIPPED_PAGE);
  const turn = (label: string, to: number): Button[] =>
    to < 0 || to > last ? [] : [{ label, action: { kind: 'run', name: 'skills', input: { page: to } } }];

  const range = shown.length > 0 ? t.page(page * PAGE + 1, page * PAGE + shown.length, set.skills.length) : t.title;
  const summary = set.skills.length > 0 ? range : t.none;
  const parts: Part[] = [
    { kind: 'text', text: summary },
    ...shown.map(({ name, description, warnings }): Part => {
      const facts = [line(description, 200), ...(warnings.length > 0 ? [t.warnings(warnings.length)] : [])];
      return { kind: 'item', title: line(name, 80), detail: facts.join(DOT) };
    }),
  ];
  if (reasons.length > 0) parts.push({ kind: 'text', text: t.unused(unused.length), strong: true });
  for (const { label, reason } of reasons) {
    parts.push({ kind: 'note', text: `${line(label, 120)}: ${line(reason(t.problem), 200)}` });
  }
  parts.push(
    { kind: 'note', text: t.hint },
    { kind: 'buttons', buttons: [...turn(button.previous, page - 1), ...turn(button.next, page + 1)] },
  );
  return { summary, parts };
}

function named({ skills: t }: Messages, set: SkillSet, name: string): Skill {
  const key = nameKey(name);
  const skill = set.skills.find((other) => nameKey(other.name) === key);
  if (skill) return skill;
  const skipped = set.skipped.find(({ label }) => nameKey(label.split(/[\\/]/).at(-2) ?? '') === key);
  if (skipped) throw new Refusal(`${skipped.label}: ${line(skipped.reason(t.problem), 300)}`);
  const similar = set.skills.filter((other) => nameKey(other.name).includes(key)).map((other) => line(other.name, 80));
  const hint = similar.length > 0 ? ` ${t.similar(similar.slice(0, 5))}` : '';
  throw new Refusal(`${t.unknown(line(name, 80))}${hint}`);
}

function detail({ skills: t }: Messages, skill: Skill): View {
  const { name, description, warnings, body } = skill;
  const facts: [string, string | null][] = [
    [t.fact.version, skill.version],
    [t.fact.owner, skill.owner],
    [t.fact.tools, skill.tools.join(', ')],
    [t.fact.agents, skill.agents.join(', ')],
    [t.fact.dependencies, skill.dependencies.join(', ')],
    [t.fact.inputs, skill.inputs.map((input) => (input.required ? input.name : `${input.name}?`)).join(', ')],
    [t.fact.placeholders, skill.placeholders.join(', ')],
    [t.fact.file, skill.label],
  ];
  const notes = warnings.slice(0, SHOWN_WARNINGS).map((warning) => `⚠ ${line(warning(t.problem), 300)}`);
  if (warnings.length > SHOWN_WARNINGS) notes.push(t.more(warnings.length - SHOWN_WARNINGS));
  const parts: Part[] = [
    { kind: 'heading', text: name },
    { kind: 'text', text: shorten(description, 1100) },
    { kind: 'note', text: facts.flatMap(([fact, value]) => (value ? `${fact}: ${line(value, 300)}` : [])).join('\n') },
    { kind: 'note', text: notes.join('\n') },
    { kind: 'divider' },
    { kind: 'text', text: body.slice(0, SHOWN_BODY).toWellFormed() },
  ];
  if (body.length > SHOWN_BODY) parts.push({ kind: 'note', text: t.cut(body.length - SHOWN_BODY) });
  return { summary: line(`${name}: ${description}`, 200), parts };
}

function line(text: string, limit: number): string {
  return shorten(text.replace(/\s+/g, ' '), limit);
}
