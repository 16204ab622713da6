import type { DigestSettings } from '../../../../servers/todos/contract/list.ts';
import { defineWorkflow, type Preferences, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { describeDigest } from '../views/describe.ts';
import { localized, messages } from '../wording/index.ts';

export interface NewSettings {
  preferences: Preferences;
  digest: Partial<DigestSettings>;
}

export const settings: Workflow = defineWorkflow<{ person: NewSettings; digest: NewSettings['digest'] }>({
  name: 'todo.settings',
  version: 1,
  title: localized((t) => t.title.settings),
  risk: 'write',
  tools: ['todos.configure'],
  start: 'person',
  states: {
    // First, so that the list is configured in the new zone.
    person: {
      label: localized((t) => t.step.update),
      async run(task, { preferences, digest }) {
        await task.savePreferences(preferences);
        return { next: 'digest', data: digest };
      },
    },
    digest: {
      label: localized((t) => t.title.digest),
      retry: { attempts: 3 },
      async run(task, digest) {
        const t = messages(task.language);
        const saved = await callTodos(task, 'configure', { digest }, { label: t.title.settings });
        return { done: `${t.receipt.settingsSaved} ${describeDigest(task, saved)}` };
      },
    },
  },
});

/** Moves a person's digest, whole days and series to the zone that they are now in. */
export const rezone: Workflow = defineWorkflow<unknown>({
  name: 'todo.rezone',
  version: 1,
  on: 'zoneChanged',
  significance: 'background',
  access: 'everyone',
  title: localized((t) => t.title.settings),
  risk: 'write',
  tools: ['todos.configure'],
  start: 'move',
  label: localized((t) => t.step.update),
  retry: { attempts: 5 },
  async run(task) {
    await callTodos(task, 'configure', {});
    return null;
  },
});
