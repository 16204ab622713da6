import type { Db } from '../../core/database/schema.ts';
import { Refusal } from '../../core/errors.ts';
import type { Match, Rule, Utterance } from '../../core/features/feature.ts';
import type { Origin } from '../../core/types/request.ts';
import type { Audience } from '../../core/types/task.ts';
import { messages } from '../../core/wording/index.ts';
import { toWire } from '../../lib/text/slack-wire.ts';
import { asTyped } from '../tools/arguments.ts';
import { type Assignment, asksForTemplates, mentionsTemplate, readTemplateRequest } from './language.ts';
import { fill, type Workflows } from './recipe.ts';
import { findTemplate } from './store.ts';
import type { Recipe, Template } from './template.ts';
import { bind } from './values.ts';

export function templateRule(db: Db, workflows: Workflows): Rule {
  return async (utterance) => {
    const { text, addressed, person, thread, origin } = utterance;
    if (!mentionsTemplate(text)) return null;
    const typed = asTyped(toWire(text));
    const command = typed.replace(/^\/errand\s+/i, '');
    if (addressed && asksForTemplates(command)) return { workflow: 'templates', input: {} };
    const asked = readTemplateRequest(typed);
    if (!asked) {
      const isMisspelt = origin.via === 'command' && /^templates?(?:\s|$)/i.test(command);
      return isMisspelt ? { workflow: 'template.run', input: { name: '' } } : null;
    }
    const { action, name, values, certain } = asked;
    // In the thread of one's own task, this needs no mention.
    if (action === 'save') return { workflow: 'template.save', input: { name, values, thread } };
    if (!addressed) return null;
    const template = await findTemplate(db, person, name);
    if (!template && !certain) return null;
    if (action === 'delete') return { workflow: 'template.delete', input: { name } };
    return (
      (template && (await rerun(utterance, template, values, workflows))) ?? {
        workflow: 'template.run',
        input: { name, values },
      }
    );
  };
}

/** With every value at hand, a rerun is simply the saved workflow. */
async function rerun(
  { person, now, origin }: Utterance,
  template: Template,
  values: Assignment[],
  workflows: Workflows,
): Promise<Match | null> {
  const { recipe } = template;
  try {
    const { bindings, missing } = bind(template, values, messages(person.language));
    if (missing.length > 0) return null;
    const { input } = await fill({ person, now, language: person.language }, recipe, bindings, workflows);
    return { workflow: recipe.workflow, input, audience: audienceOf(recipe, origin) };
  } catch (error) {
    // `template.run` meets the same refusal, and can tell the person.
    if (error instanceof Refusal) return null;
    throw error;
  }
}

/** To-dos may show in the channel whose list they are on, and in no other. */
function audienceOf({ workflow, input, audience }: Recipe, origin: Origin): Audience {
  if (!workflow.startsWith('todo.')) return audience;
  const { list } = input as { list?: string | null };
  return list && list === origin.channel ? 'origin' : 'private';
}
