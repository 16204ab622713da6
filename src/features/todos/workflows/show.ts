import { defineWorkflow, type Screen, type Workflow } from '../../../index.ts';
import { localized, messages } from '../wording/index.ts';

/** The workflow that only draws a screen. Its input is the screen's parameters. */
export function showing(name: 'home' | 'list' | 'plan', screen: Screen): Workflow {
  return defineWorkflow<Record<string, unknown>>({
    name: `todo.${name}`,
    version: 1,
    title: localized((t) => t.title[name]),
    risk: 'read',
    tools: ['todos.list'],
    start: 'read',
    label: localized((t) => t.step.read),
    retry: { attempts: 3 },
    async run(task, params) {
      const drawn = await screen(task, params);
      // Whoever asks in a channel may have meant that channel's list.
      if (name === 'list' && !params.list && !task.origin.direct && task.origin.via !== 'click') {
        drawn.view.parts.push({ kind: 'note', text: messages(task.language).problem.tryShared });
      }
      return drawn;
    },
  });
}
