import {
  type Db,
  defineWorkflow,
  type Field,
  type Reader,
  Refusal,
  type StepContext,
  shorten,
  textView,
  type Workflow,
} from '../../index.ts';
import type { Assignment } from './language.ts';
import { fill } from './recipe.ts';
import { findTemplate, templatesOf } from './store.ts';
import type { Parameter, Template } from './template.ts';
import { bind } from './values.ts';
import { localized, messages } from './wording.ts';

/** For a rerun that cannot start at once: it asks for what is missing, or says what is wrong. */
export function runTemplate(db: Db): Workflow {
  return defineWorkflow<{ name: string; values?: Assignment[] }>({
    name: 'template.run',
    version: 1,
    title: localized((t) => t.templates.runTitle),
    start: 'prepare',
    async run(task, { name, values = [] }) {
      const t = messages(task.language);
      const template = await named(db, task, name);
      const { missing } = bind(template, values, t);
      const answers = missing.length > 0 ? await askFor(task, template, missing) : [];
      const bound = bind(template, [...values, ...answers], t);
      for (const empty of bound.missing) throw new Refusal(t.templates.needs(template.name, [empty.name]));
      const { input } = await fill(task, template.recipe, bound.bindings);
      task.start(task.person.id, template.recipe.workflow, input);
      return t.templates.started(template.name);
    },
  });
}

export async function named(db: Db, { person, language }: Reader, name: string): Promise<Template> {
  const t = messages(language).templates;
  if (name === '') throw new Refusal(t.usage);
  const template = await findTemplate(db, person, name);
  if (template) return template;
  const names = (await templatesOf(db, person)).slice(0, 10).map((other) => other.name);
  throw new Refusal(t.noSuch(shorten(name, 80), names));
}

async function askFor(task: StepContext, template: Template, missing: Parameter[]): Promise<Assignment[]> {
  const { templates: t, button } = messages(task.language);
  const fields = missing.map(
    ({ name, example }): Field => ({ kind: 'text', name, label: name, hint: t.example(shorten(example, 100)) }),
  );
  const form = { title: t.runTitle, submit: t.run, close: button.cancel, fields };
  const { values = {} } = await task.ask({
    view: textView(
      t.needs(
        template.name,
        missing.map(({ name }) => name),
      ),
    ),
    choices: [{ value: 'fill', label: t.fillIn, style: 'primary', form }],
  });
  return missing.map(({ name }) => ({ name, value: String(values[name] ?? '').trim() }));
}
