import { type Button, type Db, defineWorkflow, type Part, type Screen, type Workflow } from '../../index.ts';
import { templatesOf } from './store.ts';
import type { Template } from './template.ts';
import { templateItem } from './values.ts';
import { localized, messages } from './wording.ts';

/** Two blocks each, well inside a message's 50. */
const PAGE = 15;

export function listScreen(db: Db): Screen {
  return async ({ person, language }, params) => {
    const t = messages(language);
    const all = await templatesOf(db, person);
    const lastPage = Math.max(1, Math.ceil(all.length / PAGE)) - 1;
    const page = Math.min(Number(params.page) || 0, lastPage);
    const turn = (label: string, to: number): Button[] =>
      to < 0 || to > lastPage ? [] : [{ label, action: { kind: 'run', name: 'templates', input: { page: to } } }];
    const buttonsFor = ({ id, name }: Template): Button[] => [
      { label: t.templates.run, action: { kind: 'run', name: 'template.run', input: { name }, apart: true } },
      {
        label: t.button.delete,
        style: 'danger',
        action: { kind: 'run', name: 'template.delete', input: { name, id } },
      },
    ];
    const summary = all.length > 0 ? t.templates.count(all.length) : t.templates.none;
    const parts: Part[] = [
      { kind: 'text', text: summary },
      ...all.slice(page * PAGE, (page + 1) * PAGE).map((template) => templateItem(template, t, buttonsFor(template))),
      { kind: 'buttons', buttons: [...turn(t.button.previous, page - 1), ...turn(t.button.next, page + 1)] },
    ];
    return { view: { summary, parts }, screen: { name: 'templates', params: { page } } };
  };
}

export function list(screen: Screen): Workflow {
  return defineWorkflow<{ page?: number }>({
    name: 'templates',
    version: 1,
    title: localized((t) => t.templates.title),
    risk: 'read',
    start: 'read',
    label: localized((t) => t.step.read),
    run: (task, params) => screen(task, params),
  });
}
