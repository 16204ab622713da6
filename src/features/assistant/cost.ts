import { DateTime } from 'luxon';
import { amountOf, money, resetOf } from '../../core/models/budget.ts';
import { type ModelUse, useByModel } from '../../core/models/cost.ts';
import { isUsedUp, spendingOf } from '../../core/models/spending.ts';
import { COMMAND_OF } from '../../core/routing/built-in.ts';
import type { Parts } from '../../core/services.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import { isAdmin } from '../../core/types/access.ts';
import type { Part } from '../../core/types/view.ts';
import type { StepContext, Workflow } from '../../core/types/workflow.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { DOT } from '../../core/wording/view-parts.ts';

/** `/errand cost`. Admins see the workspace's totals too, and nobody sees another person's. */
export function costWorkflow({ db, config }: Pick<Parts, 'db' | 'config'>): Workflow {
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

  return defineWorkflow<{ read: unknown }>({
    name: 'cost',
    version: 1,
    command: COMMAND_OF.cost,
    title: worded((t) => t.agents.cost.title),
    risk: 'read',
    start: 'read',
    states: {
      read: {
        label: worded((t) => t.step.read),
        repeatable: true,
        async run(task) {
          const t = messages(task.language).agents.cost;
          const own = await report(task, t.yours, task.person.id);
          const everyone = isAdmin(task.person) ? await report(task, t.workspace, null) : [];
          return { done: { view: { summary: t.title, parts: [...own, ...everyone, ...(await limits(task))] } } };
        },
      },
    },
  });
}
