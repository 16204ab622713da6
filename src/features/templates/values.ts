import { allMean, type Button, DOT, type Part, Refusal, shorten, type Thing } from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import type { Assignment } from './language.ts';
import type { Binding } from './substitute.ts';
import type { Parameter, Template } from './template.ts';
import type { Messages } from './wording.ts';

export function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Pairs each parameter with its value. A value for no parameter is refused, since it would be lost. */
export function bind(
  { name, parameters }: Template,
  values: Assignment[],
  t: Messages,
): { bindings: Binding[]; missing: Parameter[] } {
  const stray = values.find((value) => !parameters.some((parameter) => isSameName(parameter.name, value.name)));
  if (stray)
    throw new Refusal(
      t.templates.noSuchParameter(
        name,
        stray.name,
        parameters.map((known) => known.name),
      ),
    );
  const all = parameters.map((parameter) => ({
    ...parameter,
    value: values.findLast((value) => isSameName(value.name, parameter.name))?.value ?? '',
  }));
  return { bindings: all.filter(({ value }) => value !== ''), missing: all.filter(({ value }) => value === '') };
}

/** Deleting would not bring back a template that this one replaced, so that cannot be undone. */
export function aboutTemplate({ id, name }: Template, { replaced }: { replaced: boolean }): Thing {
  const remove = { workflow: 'template.delete', input: { name, id } };
  const verbs = {
    ...allMean(replaced ? ['delete'] : ['undo', 'revert', 'withdraw', 'delete', 'cancel'], remove),
    run: { workflow: 'template.run', input: { name } },
  };
  return { kind: 'template', id, verbs };
}

export function templateItem({ name, recipe: { words }, parameters }: Template, t: Messages, buttons?: Button[]): Part {
  const request = shorten(decodeSlackText(words.text).replace(/\s+/g, ' '), 200);
  const examples = parameters.map((parameter) => t.templates.parameter(parameter.name, shorten(parameter.example, 40)));
  return { kind: 'item', title: name, detail: [`“${request}”`, ...examples].join(DOT), buttons };
}
