import type { GitOutput } from '../../../servers/git/contract/tools.ts';
import type { Config } from '../config/config-file.ts';
import { denial, mayUse, type Restricted } from '../types/access.ts';
import { defineHook, type Hook, type HookContext, type HookEvents } from '../types/hook.ts';
import type { Reader } from '../types/workflow.ts';
import { shorten } from '../wording/format.ts';
import { messages } from '../wording/index.ts';

const MAX_NAME_LENGTH = 100;

/** Holds a task to what its person's role and channel allow. A request that is allowed runs none of them. */
export function rightsHooks(config: () => Config): Hook[] {
  const common = { name: 'role', tier: 'system' } as const;

  /** The experiments server leaves other projects' runs out by itself, so a call need not name one. */
  function projectOf({ tool, value }: HookEvents['beforeTool']): string | undefined {
    const repositories = Object.keys(config().git?.repositories ?? {});
    const isGit = tool.startsWith('git.') && tool !== 'git.repositories' && repositories.length > 0;
    const sole = repositories.length === 1 ? repositories[0] : undefined;
    const named = isGit ? (value.repository ?? sole) : tool.startsWith('experiments.') ? value.project : undefined;
    return typeof named === 'string' ? named.trim() : undefined;
  }

  return [
    // At each step, so that a task which has waited is checked again.
    defineHook({
      ...common,
      on: 'beforeStep',
      when: ({ workflow }, { person }) => !mayUse(person, 'workflows', workflow),
      run: ({ workflow }, context) => refusal(context, 'workflows', workflow),
    }),
    defineHook({
      ...common,
      on: 'beforeTool',
      when: ({ tool }, { person }) => !mayUse(person, 'tools', tool),
      run: ({ tool }, context) => refusal(context, 'tools', tool),
    }),
    // A write that is sent again skips `beforeTool`.
    defineHook({
      ...common,
      on: 'beforeWrite',
      when: ({ tool }, { person }) => !mayUse(person, 'tools', tool),
      run: ({ tool }, context) => refusal(context, 'tools', tool),
    }),
    defineHook({
      ...common,
      on: 'beforeTool',
      when(event, context) {
        const project = limitsProjects(context) ? projectOf(event) : undefined;
        return project !== undefined && !mayUse(context.person, 'projects', project);
      },
      run: (event, context) => refusal(context, 'projects', projectOf(event) ?? ''),
    }),
    defineHook({
      ...common,
      on: 'afterTool',
      only: ['git.repositories'],
      when: ({ value }, context) => limitsProjects(context) && Array.isArray(value.output?.repositories),
      run({ value }, { person }) {
        const { repositories } = value.output as GitOutput<'repositories'>;
        const output = { repositories: repositories.filter(({ name }) => mayUse(person, 'projects', name)) };
        return { change: { ...value, output, text: JSON.stringify(output) } };
      },
    }),
  ];
}

function limitsProjects({ person: { rights } }: HookContext): boolean {
  return !rights || rights.ofRole.projects !== undefined || rights.ofPlace.projects !== undefined;
}

export function refusal({ person, language }: Reader, kind: Restricted, name: string): { refuse: string } {
  const t = messages(language).access;
  const shown = shorten(name, MAX_NAME_LENGTH);
  if (!person.rights) return { refuse: t.noAccess };
  if (kind === 'workflows' && name.startsWith('admin.')) return { refuse: t.adminsOnly };
  const byPlace = denial(person, kind, name) === 'place';
  return { refuse: byPlace ? t.notHere(kind, shown) : t.notForRole(kind, shown, person.rights.role) };
}
