import type { ToolHost } from '../tools/host.ts';
import type { Tool } from '../tools/mcp/tool.ts';
import { denial, mayCall, mayRun, projectLists, type Restricted } from '../types/access.ts';
import { defineHook, type Hook } from '../types/hook.ts';
import type { HookEvents } from '../types/hook-events.ts';
import type { Reader } from '../types/workflow.ts';
import { shorten } from '../wording/format.ts';
import { messages } from '../wording/index.ts';

const MAX_NAME_LENGTH = 100;

/** Holds a task to what its person's role and channel allow. A request that is allowed runs none of them. */
export function rightsHooks(host: ToolHost): Hook[] {
  const common = { name: 'role', tier: 'system' } as const;
  const toolNamed = (name: string): Pick<Tool, 'name'> & Partial<Tool> => host.known(name) ?? { name };
  const projectOf = ({ tool, value }: HookEvents['beforeTool']): string | undefined =>
    host.known(tool)?.projectOf(value);
  const onTool = (on: 'beforeTool' | 'beforeWrite'): Hook =>
    defineHook({
      ...common,
      on,
      when: ({ tool }, { person }) => !mayCall(person, toolNamed(tool)),
      run: ({ tool }, context) => ({ refuse: whyDenied(context, 'tools', tool, toolNamed(tool).personal) }),
    });
  return [
    // At each step, so that a task which has waited is checked again.
    defineHook({
      ...common,
      on: 'beforeStep',
      when: ({ workflow }, { person, workflows }) => !mayRun(person, workflows.get(workflow) ?? { name: workflow }),
      run({ workflow }, context) {
        const forAdmins = context.person.rights && context.workflows.get(workflow)?.access === 'admins';
        return {
          refuse: forAdmins ? messages(context.language).access.adminsOnly : whyDenied(context, 'workflows', workflow),
        };
      },
    }),
    onTool('beforeTool'),
    // A write that is sent again skips `beforeTool`.
    onTool('beforeWrite'),
    defineHook({
      ...common,
      on: 'beforeTool',
      when(event, { person }) {
        const project = projectLists(person) && projectOf(event);
        return project !== undefined && denial(person, 'projects', project) !== null;
      },
      run: (event, context) => ({ refuse: whyDenied(context, 'projects', projectOf(event) ?? '') }),
    }),
  ];
}

export function whyDenied({ person, language }: Reader, kind: Restricted, name: string, isDefault = false): string {
  const t = messages(language).access;
  const shown = shorten(name, MAX_NAME_LENGTH);
  if (!person.rights) return t.noAccess;
  const byPlace = denial(person, kind, name, isDefault) === 'place';
  return byPlace ? t.notHere(kind, shown) : t.notForRole(kind, shown, person.rights.role);
}
