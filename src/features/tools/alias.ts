import {
  type Audience,
  type Config,
  defineWorkflow,
  type FormValues,
  fieldOf,
  type Question,
  Refusal,
  type Rule,
  type ToolHost,
  textView,
  type Workflow,
} from '../../index.ts';
import { escapeMarkdown } from '../../lib/markdown/text.ts';
import type { Language } from '../../lib/text/language.ts';
import { redactInTurns } from '../../lib/text/long-text.ts';
import { fillText, valueAt } from '../../lib/text/placeholders.ts';
import { argumentsOf, isGiven, type Slot, slotsOf } from './alias-arguments.ts';
import type { Alias } from './language/alias-pattern.ts';
import { titleOfPattern } from './language/alias-pattern.ts';
import { matchAlias } from './language/aliases.ts';
import { CALL_STEP_SECONDS, type DirectCall, findTool, runTool } from './run-tool.ts';
import { localized, type Messages, messages } from './wording.ts';

interface States {
  /** `fromForm`: what is still empty was left so on purpose. */
  fill: { pattern: string; values: FormValues; fromForm?: boolean };
  call: DirectCall;
}

export function aliasRule(host: ToolHost, aliases: () => Alias[]): Rule {
  return ({ text, addressed }) => {
    const match = addressed ? matchAlias(aliases(), text) : null;
    if (!match) return null;
    const { alias, values } = match;
    return { workflow: 'alias', input: { pattern: alias.pattern, values }, audience: audienceOf(host, alias) };
  };
}

/** Errand's own servers hold personal data, and so does one that each person signs in to. */
function audienceOf(host: ToolHost, alias: Alias | undefined): Audience {
  return !alias || alias.private || host.known(alias.tool)?.internal || host.personal(alias.tool)
    ? 'private'
    : 'origin';
}

/** Slots that have no value yet keep their braces. */
export function aliasTitle({ title, pattern }: Alias, values: Record<string, unknown>): string {
  return fillText(title ?? titleOfPattern(pattern), (name) => valueAt(values, name) ?? `{${name}}`);
}

export function aliasHelp(aliases: Alias[], language: Language): string[] {
  if (aliases.length === 0) return [];
  return ['', messages(language).tools.aliasHelp, ...aliasLines(aliases)];
}

export function aliasLines(aliases: Alias[]): string[] {
  return aliases.map(({ pattern, tool, description }) => `• \`${pattern}\`  ${escapeMarkdown(description ?? tool)}`);
}

export function aliasCall(host: ToolHost, config: () => Pick<Config, 'aliases' | 'guardrails'>): Workflow {
  return defineWorkflow<States>({
    name: 'alias',
    version: 1,
    title: localized((t) => t.tools.callTitle),
    transferable: true,
    audienceOf: (input) =>
      audienceOf(
        host,
        config().aliases.find(({ pattern }) => pattern === (input as States['fill']).pattern),
      ),
    start: 'fill',
    states: {
      fill: {
        label: localized((t) => t.tools.fillStep),
        repeatable: true,
        async run(task, { pattern, values, fromForm }) {
          const t = messages(task.language).tools;
          const alias = config().aliases.find((candidate) => candidate.pattern === pattern);
          if (!alias) throw new Refusal(t.aliasGone(pattern));
          const tool = await findTool(task, host, alias.tool);
          // A title is on record for good, which is no place for what is private.
          if (audienceOf(host, alias) === 'origin') task.retitle(aliasTitle(alias, values));
          const slots = slotsOf(alias, tool.inputSchema);
          const missing = fromForm ? [] : slots.filter((slot) => !isGiven(values, slot)).map(({ name }) => name);
          const args = argumentsOf(alias, slots, values);
          const wrong = missing.length > 0 ? null : tool.check(tool.takesConfirm ? { ...args, confirm: true } : args);
          const call = { tool: tool.name, args, allowExitCodes: alias.allowExitCodes };
          if (missing.length === 0 && !wrong) return { next: 'call', data: call };

          const problem = wrong ? t.aliasWrong(pattern, wrong) : t.aliasMissing(pattern, missing);
          if (slots.length === 0) throw new Refusal(problem);
          const answer = await task.ask(formQuestion(problem, alias, slots, values, t));
          return { next: 'fill', data: { pattern, values: answer.values ?? values, fromForm: Boolean(answer.values) } };
        },
      },
      call: {
        label: localized((t) => t.tools.callStep),
        timeoutSeconds: CALL_STEP_SECONDS,
        async run(task, call) {
          const personal = task.inChannel ? config().guardrails.personalData : [];
          return {
            done: await runTool(task, call, {
              byAlias: true,
              hide: (text) => redactInTurns(text, personal, JSON.stringify(call.args)),
            }),
          };
        },
      },
    },
  });
}

function formQuestion(text: string, alias: Alias, slots: Slot[], values: FormValues, t: Messages['tools']): Question {
  const fields = slots.map((slot) =>
    fieldOf(slot.name, slot.property, true, isGiven(values, slot) ? values[slot.name] : undefined),
  );
  const form = { title: alias.tool, submit: t.run, close: t.close, fields };
  return { view: textView(text), choices: [{ value: 'fill', label: t.fillIn, style: 'primary', form }] };
}
