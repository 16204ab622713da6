import type { TodoInput, TodoOutput } from '../../../servers/todos/contract/tools.ts';
import { defineHook, type Hook } from '../../core/types/hook.ts';
import type { Part } from '../../core/types/view.ts';
import { formatDue } from '../../core/wording/format.ts';
import { messages } from '../../core/wording/index.ts';
import { mapGivingWay } from '../../lib/async/give-way.ts';
import { nearDuplicatesAmong, titleKeywords } from './language/index.ts';

const COMPARED = 500;
const SHOWN = 5;
/** Each is sought in every open title, and more than these would narrow the search little. */
const MOST_KEYWORDS = 60;

/** Asks before adding what is already on the list. */
export const nearDuplicate: Hook = defineHook({
  name: 'near-duplicate',
  tier: 'business',
  on: 'beforeTool',
  only: ['todos.add'],
  async run({ value }, { call, person, language, now }) {
    const { list, todos } = value as TodoInput<'add'>;
    const keywords = new Set<string>();
    for (const { title } of todos) {
      if (keywords.size <= MOST_KEYWORDS) for (const keyword of titleKeywords(title)) keywords.add(keyword);
    }
    const filter = keywords.size > MOST_KEYWORDS ? {} : { anyWord: [...keywords] };
    const { output } = await call('todos.list', { list, filter, limit: COMPARED, countUpTo: 1 });
    const candidates = (output as TodoOutput<'list'>).todos;
    if (candidates.length === 0) return;
    const duplicatesOf = nearDuplicatesAmong(candidates);
    const duplicates = await mapGivingWay(todos, ({ title }) => duplicatesOf(title));
    const repeated = todos[duplicates.findIndex(({ length }) => length > 0)];
    if (!repeated) return;
    const found = new Set(duplicates.flat());
    const alike = candidates.filter((open) => found.has(open));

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
