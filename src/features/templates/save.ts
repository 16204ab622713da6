import {
  defineWorkflow,
  effectsOf,
  isPublishing,
  lacksScope,
  type Part,
  Refusal,
  type Services,
  type StepContext,
  shorten,
  textView,
  type Workflow,
} from '../../index.ts';
import type { Assignment } from './language.ts';
import { fill, recipeOf } from './recipe.ts';
import { findTemplate, latestTask, saveTemplate, templatesOf } from './store.ts';
import { MAX_PARAMETERS, MAX_TEMPLATE_NAME, MAX_TEMPLATES, type Parameter, type Recipe } from './template.ts';
import { aboutTemplate, isSameName, templateItem } from './values.ts';
import { localized, messages } from './wording.ts';

interface States {
  find: { name: string; values: Assignment[]; thread: string | null };
  save: { name: string; recipe: Recipe; parameters: Parameter[] };
}

export function save({ db, host, config }: Pick<Services, 'db' | 'host' | 'config'>): Workflow {
  return defineWorkflow<States>({
    name: 'template.save',
    version: 1,
    title: localized((t) => t.templates.saveTitle),
    risk: 'write',
    start: 'find',
    states: {
      find: {
        label: localized((t) => t.templates.findStep),
        async run(task, { name, values, thread }) {
          const t = messages(task.language).templates;
          if (name === '') throw new Refusal(t.usage);
          if (name.length > MAX_TEMPLATE_NAME) throw new Refusal(t.longName(MAX_TEMPLATE_NAME));
          const past = await latestTask(db, task, thread);
          const recipe = past && recipeOf(past, task.workflows);
          if (!past || !recipe) throw new Refusal(t.nothingToSave);
          if (past.status !== 'done') throw new Refusal(t.notFinished(past.checkpoint?.title ?? recipe.workflow));
          // A schedule of the owner's may run it by its name, with all of their rights.
          for (const { tool } of lacksScope(task.origin.scopes, 'publish') ? await effectsOf(db, past.id) : []) {
            if (await isPublishing(host, config().tools, tool))
              throw new Refusal(messages(task.language).access.lacksScope('publish'));
          }
          const parameters = values.map((given) => ({ name: given.name, example: given.value }));
          await checkParameters(task, recipe, parameters);
          return { next: 'save', data: { name, recipe, parameters } };
        },
      },
      save: {
        label: localized((t) => t.templates.saveTitle),
        retry: { attempts: 3 },
        async run(task, data) {
          const { id, person, now } = task;
          const t = messages(task.language);
          const existing = await findTemplate(db, person, data.name);
          if (existing && existing.id !== id) {
            const choices = [{ value: 'replace', label: t.templates.replace }];
            await task.ask({ view: textView(t.templates.taken(existing.name)), choices });
          }
          if (!existing && (await templatesOf(db, person)).length >= MAX_TEMPLATES) {
            throw new Refusal(t.templates.tooMany(MAX_TEMPLATES));
          }
          const template = { ...data, id, workspace: person.workspace, person: person.id, createdAt: now };
          await saveTemplate(db, template);
          const parts: Part[] = [
            { kind: 'text', text: t.templates.saved },
            templateItem(template, t),
            {
              kind: 'note',
              text: t.templates.howToRun(
                data.name,
                data.parameters.map(({ name }) => name),
              ),
            },
          ];
          const about = aboutTemplate(template, { replaced: Boolean(existing && existing.id !== id) });
          return { done: { view: { summary: `${t.templates.saved}: ${data.name}`, parts }, about } };
        },
      },
    },
  });
}

/** A trial with the examples themselves shows that the task can be run again, and that each has a place in it. */
async function checkParameters(task: StepContext, recipe: Recipe, parameters: Parameter[]): Promise<void> {
  const t = messages(task.language).templates;
  if (parameters.length > MAX_PARAMETERS) throw new Refusal(t.tooManyParameters(MAX_PARAMETERS));
  for (const [index, { name, example }] of parameters.entries()) {
    const twin = parameters.slice(0, index).find((other) => isSameName(other.name, name) || other.example === example);
    if (twin) throw new Refusal(t.twins(twin.name, name));
    if (example === '') throw new Refusal(t.notInTask(name, example));
  }
  const bindings = parameters.map((parameter) => ({ ...parameter, value: parameter.example }));
  const { used } = await fill(task, recipe, bindings);
  const unused = parameters.find(({ name }) => !used.has(name));
  if (unused) throw new Refusal(t.notInTask(unused.name, shorten(unused.example, 100)));
}
