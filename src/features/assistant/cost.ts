import { DateTime } from 'luxon';
import {
  amountOf,
  DOT,
  defineHook,
  defineWorkflow,
  type Hook,
  isAdmin,
  isUsedUp,
  limitsOn,
  type ModelUse,
  money,
  overBudget,
  type Part,
  resetOf,
  type Services,
  type StepContext,
  spendingOf,
  useByModel,
  type Workflow,
} from '../../index.ts';
import { AGENT_WORKFLOW } from './assignment.ts';
import { localized, messages } from './wording.ts';

/** `/errand cost`. Admins see the workspace's totals too, and nobody sees another person's. */
export function costWorkflow({ db, config }: Pick<Services, 'db' | 'config'>): Workflow {
  async function report(task: StepContext, heading: string, person: string | null): Promise<Part[]> {
    const t = messages(task.language).agents.cost;
    const now = DateTime.fromJSDate(task.now, { zone: task.person.zone });
    const since = (start: Date): Promise<ModelUse[]> => useByModel(db, task.person.workspace, person, start);
    const [today, month, all] = await Promise.all([
      since(now.startOf('day').toJSDate()),
      since(now.startOf('month').toJSDate()),
      since(new Date(0)),
    ]);
    const title: Part = { kind: 'text', text: heading, strong: true };
    if (all.length === 0) return [title, { kind: 'text', text: t.none }];
    const rows = (period: string, uses: ModelUse[]): string[][] =>
      uses.map(({ model, turns, failed, tokens, dollars, unpriced }) => [
        period,
        model,
        `${turns.toLocaleString('en-US')}${failed > 0 ? ` (+${t.failed(failed)})` : ''}`,
        tokens.toLocaleString('en-US'),
        unpriced > 0 && unpriced === turns ? t.noPrice : money(dollars),
      ]);
    const unpriced = all.filter((use) => use.unpriced > 0).map(({ model }) => model);
    const body = [...rows(t.periods.today, today), ...rows(t.periods.month, month), ...rows(t.periods.all, all)];
    const notes: Part[] = unpriced.length > 0 ? [{ kind: 'note', text: t.unpriced(unpriced.join(', ')) }] : [];
    return [title, { kind: 'table', rows: [t.columns, ...body] }, ...notes];
  }

  /** A member learns of the workspace's limits only whether they are used up. */
  async function limits(task: StepContext): Promise<Part[]> {
    const t = messages(task.language).access.spending;
    const items = (await spendingOf(db, task.person, config().access.spending, task.now)).map((spending): Part => {
      const { whose, period, used, limit } = spending;
      const facts = [
        (whose === 'person' || isAdmin(task.person)) && t.used(amountOf(task, spending, used)),
        isUsedUp(spending) && t.usedUp,
        t.resets(resetOf(task, spending)),
      ];
      const title = t.limitOf(t.name(whose, period), amountOf(task, spending, limit));
      return { kind: 'item', title, detail: facts.filter(Boolean).join(DOT) };
    });
    return items.length > 0 ? [{ kind: 'divider' }, ...items] : [];
  }

  return defineWorkflow<unknown>({
    name: 'cost',
    version: 1,
    command: 'cost',
    title: localized((t) => t.agents.cost.title),
    risk: 'read',
    start: 'read',
    label: localized((t) => t.step.read),
    repeatable: true,
    async run(task) {
      const t = messages(task.language).agents.cost;
      const own = await report(task, t.yours, task.person.id);
      const everyone = isAdmin(task.person) ? await report(task, t.workspace, null) : [];
      return { view: { summary: t.title, parts: [...own, ...everyone, ...(await limits(task))] } };
    },
  });
}

/** A report or a draft goes on without the model's prose, and would not otherwise say why. */
export function spendingNote({ db, clock, config }: Pick<Services, 'db' | 'clock' | 'config'>): Hook {
  return defineHook({
    name: 'spending',
    tier: 'business',
    on: 'beforeAgent',
    when: ({ workflow }, { person }) =>
      workflow !== AGENT_WORKFLOW && limitsOn(person.id, config().access.spending).length > 0,
    async run(_event, { person, language }) {
      const note = await overBudget(db, config().access.spending, { person, language, now: clock.now() });
      return note ? { note } : undefined;
    },
  });
}
