import {
  type Button,
  type Db,
  DOT,
  defineHook,
  defineWorkflow,
  drawAsk,
  type Hook,
  isAdmin,
  isChannel,
  isGroup,
  OPEN_STATUSES,
  type Part,
  pendingAsks,
  type Reader,
  Refusal,
  type Services,
  type StepContext,
  summariseTasks,
  textView,
  type Workflow,
  when,
  workflowsUpTo,
} from '../../index.ts';
import { localized, messages } from './wording.ts';

const LOOKED_AT = 200;
const LISTED = 20;
const LISTED_AT_HOME = 5;

type Waiting = Awaited<ReturnType<typeof pendingAsks>>[number];
type Needs = Pick<Services, 'db' | 'chat' | 'access'>;

/** What the person can decide now, with groups and rotas as they stand. */
async function waitingFor({ db, chat, access }: Needs, { person, now, peopleIn }: Reader): Promise<Waiting[]> {
  const pending = await pendingAsks(db, { workspace: person.workspace, person: person.id }, now, LOOKED_AT);
  const answers = new Map<string, Promise<boolean>>();
  const isIn = (name: string): Promise<boolean> => {
    const isGuest = person.rights?.role === 'guest';
    const found =
      answers.get(name) ??
      (isGuest
        ? Promise.resolve(name === person.id)
        : isChannel(name)
          ? chat.isMember(person.id, name)
          : peopleIn([name]).then((people) => people.includes(person.id)));
    answers.set(name, found);
    return found;
  };
  const mine = await Promise.all(
    pending.map(async ({ question: { deciders }, approvedBy, deciders: sentTo }) => {
      if (!deciders) return true;
      if (deciders.except?.includes(person.id) || approvedBy?.includes(person.id)) return false;
      if ((await Promise.all(deciders.by.map(isIn))).includes(true)) return true;
      // While Slack will not list a group, it still waits for those to whom it was sent.
      const groups = sentTo.includes(person.id) ? deciders.by.filter(isGroup) : [];
      return (await Promise.all(groups.map((group) => access.groupMembers(group)))).includes(null);
    }),
  );
  return pending.filter((_ask, index) => mine[index]);
}

function itemOf(
  reader: Reader,
  { id, title, requester, channel, createdAt, approvedBy = [], question }: Waiting,
): Part {
  const t = messages(reader.language).team;
  const { count = 1 } = question.deciders ?? {};
  const facts = [
    requester !== reader.person.id && t.askedBy(`<@${requester}>`),
    channel && isChannel(channel) && `<#${channel}>`,
    when(reader, createdAt.toISOString()),
    count > 1 && t.approvedSoFar(approvedBy.length, count),
  ];
  const open: Button = {
    label: t.open,
    action: { kind: 'run', name: 'approvals.open', input: { ask: id }, apart: true },
  };
  return { kind: 'item', title, detail: facts.filter(Boolean).join(DOT), buttons: [open] };
}

function listing(reader: Reader, heading: string, items: Part[], most: number): Part[] {
  const more: Part[] =
    items.length > most ? [{ kind: 'note', text: messages(reader.language).team.more(items.length - most) }] : [];
  return [{ kind: 'heading', text: heading }, ...items.slice(0, most), ...more];
}

/** Every task that is under way, whoever's it is. */
async function underWay(db: Db, task: StepContext): Promise<Part[]> {
  const t = messages(task.language);
  const except = workflowsUpTo(task.workflows, 'aside');
  const open = await summariseTasks(db, {
    workspace: task.person.workspace,
    statuses: OPEN_STATUSES,
    except,
    decided: true,
    limit: LOOKED_AT,
  });
  const items = open.map(({ id, person, title, status, origin, createdAt }): Part => {
    const facts = [
      t.task.status[status],
      `<@${person}>`,
      origin.channel && !origin.direct && `<#${origin.channel}>`,
      when(task, createdAt.toISOString()),
    ];
    return {
      kind: 'item',
      title: title ?? t.task.untitled,
      detail: facts.filter(Boolean).join(DOT),
      buttons: [{ label: t.button.cancel, action: { kind: 'cancel', taskId: id } }],
    };
  });
  return items.length > 0
    ? listing(task, t.team.underWay, items, LISTED)
    : [{ kind: 'note', text: t.team.nothingUnderWay }];
}

export function approvalWorkflows(services: Needs): Workflow[] {
  const common = {
    version: 1,
    title: localized((t) => t.team.waitingForYou),
    risk: 'read',
    significance: 'aside',
    access: 'everyone',
  } as const;
  return [
    defineWorkflow({
      ...common,
      name: 'approvals',
      command: 'approvals',
      async run(task) {
        const t = messages(task.language).team;
        const items = (await waitingFor(services, task)).map((ask) => itemOf(task, ask));
        const own = items.length > 0 ? listing(task, t.waitingForYou, items, LISTED) : textView(t.nothingWaits).parts;
        const parts = [...own, ...(isAdmin(task.person) ? await underWay(services.db, task) : [])];
        return { view: { summary: items.length > 0 ? t.waitingForYou : t.nothingWaits, parts } };
      },
    }),
    // Nobody should approve from a title alone, so the list only leads to the whole question.
    defineWorkflow<{ ask: string }>({
      ...common,
      name: 'approvals.open',
      async run(task, input) {
        const t = messages(task.language);
        const ask = (await waitingFor(services, task)).find(({ id }) => id === input.ask);
        if (!ask) throw new Refusal(t.click.already);
        const { summary, parts } = drawAsk(ask, t);
        return {
          view: {
            summary,
            parts: [{ kind: 'note', text: `${ask.title}${DOT}${t.team.askedBy(`<@${ask.requester}>`)}` }, ...parts],
          },
        };
      },
    }),
  ];
}

/** Puts what waits for the person at the top of their Home tab. */
export function homeHook(services: Needs): Hook {
  return defineHook({
    name: 'approvals-at-home',
    tier: 'business',
    on: 'beforeOutput',
    only: ['todo.home'],
    async run({ value }, reader) {
      const items = (await waitingFor(services, reader)).map((ask) => itemOf(reader, ask));
      if (items.length === 0) return undefined;
      const list = listing(reader, messages(reader.language).team.waitingForYou, items, LISTED_AT_HOME);
      const parts: Part[] = [...list, { kind: 'divider' }, ...value.parts];
      return { change: { ...value, parts } };
    },
  });
}
