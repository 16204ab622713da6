import { type Db, type Match, Refusal, type Rule, type Utterance } from '../../index.ts';
import { toWire } from '../../lib/text/slack-wire.ts';
import { asTyped } from '../tools/arguments.ts';
import { type Assignment, asksForTemplates, mentionsTemplate, readTemplateRequest } from './language.ts';
import { fill } from './recipe.ts';
import { findTemplate } from './store.ts';
import type { Template } from './template.ts';
import { bind } from './values.ts';
import { messages } from './wording.ts';

export function templateRule(db: Db): Rule {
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
      (template && (await rerun(utterance, template, values))) ?? {
        workflow: 'template.run',
        input: { name, values },
      }
    );
  };
}

/** With every value at hand, a rerun is simply the saved workflow. */
async function rerun(
  { person, now, origin, workflows }: Utterance,
  template: Template,
  values: Assignment[],
): Promise<Match | null> {
  const { recipe } = template;
  try {
    const { bindings, missing } = bind(template, values, messages(person.language));
    if (missing.length > 0) return null;
    const { input } = await fill({ person, now, language: person.language, workflows }, recipe, bindings);
    const audience = workflows.get(recipe.workflow)?.audienceOf?.(recipe.input, origin) ?? recipe.audience;
    return { workflow: recipe.workflow, input, audience };
  } catch (error) {
    // `template.run` meets the same refusal, and can tell the person.
    if (error instanceof Refusal) return null;
    throw error;
  }
}
