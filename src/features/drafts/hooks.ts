import type { Draft } from '../../../servers/drafts/contract/draft.ts';
import { approvedVersion } from '../../../servers/drafts/contract/tables.ts';
import { type Config, type Db, defineHook, type Hook, type HookContext, type HookEvents } from '../../index.ts';
import { fingerprint } from '../../lib/ids.ts';
import { checkText, mayPublish } from './check/index.ts';
import type { Problem } from './check/problem.ts';
import { describeProblems } from './check/wording.ts';
import { draftOfTask, isWithdrawal } from './store/find.ts';
import { yuqueDocument } from './store/yuque.ts';
import { messages } from './wording.ts';

/** The one state from which each tool may be called. Those of `drafts` would otherwise let a record be forged. */
const STATE_OF: Record<string, string> = {
  'publish.publish': 'publish',
  'yuque.publish': 'publish',
  'publish.withdraw': 'withdrawPublication',
  'yuque.withdraw': 'withdrawPublication',
  'drafts.create': 'saveDraft',
  'drafts.regenerate': 'saveRegenerated',
  'drafts.review': 'openDraft',
  'drafts.confirm': 'change',
  'drafts.approve': 'approved',
};

export function publishHooks(db: Db, config: () => Config): Hook[] {
  return [publishPlace(db), publishCheck(db, config)];
}

/** Nobody is asked to approve a call that comes from outside a draft's path, and so will be refused. */
function publishPlace(db: Db): Hook {
  return defineHook({
    name: 'publish-place',
    tier: 'system',
    on: 'beforeTool',
    only: Object.keys(STATE_OF).filter((tool) => !tool.startsWith('drafts.')),
    async run({ tool }, { person, taskId, language }) {
      const inPlace =
        taskId !== null &&
        (tool.endsWith('.publish')
          ? (await draftOfTask(db, person.workspace, taskId)) !== null
          : await isWithdrawal(db, taskId));
      return inPlace ? undefined : { refuse: messages(language).drafts.check.outOfPlace(tool) };
    },
  });
}

function publishCheck(db: Db, config: () => Config): Hook {
  return defineHook({
    name: 'publish-check',
    tier: 'system',
    on: 'beforeWrite',
    only: Object.keys(STATE_OF),
    async run(event, context) {
      const t = messages(context.language).drafts;
      if (event.state !== STATE_OF[event.tool]) return { refuse: t.check.outOfPlace(event.tool) };
      if (!event.tool.endsWith('.publish')) return;
      const number = await draftOfTask(db, context.person.workspace, context.taskId ?? '');
      if (number === null) return { refuse: t.check.outOfPlace(event.tool) };
      const version = event.args.version ?? (await approvedVersion(db, number, context.taskId ?? ''));
      const { output } = await context.call('drafts.read', { draft: number, version });
      const draft = output as Draft;
      const problems = [...checkApproval(event, context, draft, config()), ...(await checkText(draft))];
      return problems.length > 0
        ? { refuse: [t.check.refused, ...describeProblems(problems, t)].join('\n') }
        : undefined;
    },
  });
}

function checkApproval(
  { tool, args, approvedBy }: HookEvents['beforeWrite'],
  { person, taskId }: HookContext,
  draft: Draft,
  config: Config,
): Problem[] {
  // Each server refuses a version that is no longer current, under the draft's lock.
  const same =
    tool === 'yuque.publish' ? fingerprint(args) === fingerprint(yuqueDocument(draft)) : args.draft === draft.number;
  if (!same) return [{ kind: 'not_current' }];
  const problems: Problem[] = [];
  if (!mayPublish(person, draft, config)) problems.push({ kind: 'not_publisher' });
  const recorded = draft.approvals.some(({ task, version }) => task === taskId && version === draft.shown.version);
  if (!recorded) problems.push({ kind: 'no_approver' });
  if (config.publish.secondPerson && approvedBy.every((id) => id === person.id))
    problems.push({ kind: 'no_second_person' });
  return problems;
}
