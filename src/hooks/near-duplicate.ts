import { defineHook, type Hook } from '../domain/hook.ts';
import type { TodoInput, TodoOutput } from '../domain/todo-tools.ts';
import type { Part } from '../domain/view.ts';
import { isNearDuplicate, titleKeywords } from '../language/index.ts';
import { formatDue } from '../language/messages/format.ts';
import { messages } from '../language/messages/index.ts';

const COMPARED = 500;
const SHOWN = 5;

/** Asks before adding what is already on the list. */
export const nearDuplicate: Hook = defineHook({
  name: 'near-duplicate',
  tier: 'business',
  on: 'beforeTool',
  only: ['todos.add'],
  async run({ value }, { call, person, language, now }) {
    const { list, todos } = value as TodoInput<'add'>;
    const anyWord = [...new Set(todos.flatMap(({ title }) => titleKeywords(title)))];
    if (anyWord.length === 0) return;
    const { output } = await call('todos.list', { list, filter: { anyWord }, limit: COMPARED, countUpTo: 1 });
    const candidates = (output as TodoOutput<'list'>).todos;
    const alike = candidates.filter((open) => todos.some(({ title }) => isNearDuplicate(title, open.title)));
    const repeated = todos.find(({ title }) => alike.some((open) => isNearDuplicate(title, open.title)));
    if (!repeated) return;

    const t = messages(language);
    const text = t.question.duplicate(repeated.title);
    const items = alike.slice(0, SHOWN).map(({ number, title, due }): Part => {
      const when = due ? t.todo.due(formatDue(due, { zone: person.zone, language, now })) : t.todo.noDue;
      return { kind: 'item', title, detail: `#${number}  ·  ${when}` };
    });
    return {
      ask: {
        view: {
          summary: `${text} ${alike[0]?.title}`,
          parts: [{ kind: 'text', text }, ...items],
        },
        choices: [{ value: 'add', label: t.button.addAnyway, style: 'primary' }],
        private: true,
      },
    };
  },
});
