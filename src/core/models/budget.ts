import type { SpendingConfig } from '../config/access.ts';
import type { Db } from '../database/schema.ts';
import type { Reader } from '../types/workflow.ts';
import { formatDue } from '../wording/format.ts';
import { messages } from '../wording/index.ts';
import { isUsedUp, type Spending, spendingOf } from './spending.ts';

type Spender = Pick<Reader, 'person' | 'language' | 'now'>;

/** What to tell the person if a spending limit has been reached. Null if none has. */
export async function overBudget(db: Db, config: SpendingConfig, spender: Spender): Promise<string | null> {
  const reached = (await spendingOf(db, spender.person, config, spender.now)).find(isUsedUp);
  if (!reached) return null;
  const t = messages(spender.language).access.spending;
  const limit = t.name(reached.whose, reached.period);
  const amount = amountOf(spender, reached, reached.limit);
  return reached.limit === 0 ? t.none(limit, amount) : t.reached(limit, amount, resetOf(spender, reached));
}

export function amountOf({ language }: Spender, { measure }: Spending, amount: number): string {
  if (measure === 'dollars') return money(amount);
  return messages(language).access.spending.tokens(amount.toLocaleString('en-US'));
}

export function resetOf({ person, language, now }: Spender, { resetsAt }: Spending): string {
  return formatDue(resetsAt.toISOString(), { zone: person.zone, language, now });
}

export function money(dollars: number): string {
  if (dollars > 0 && dollars < 0.0001) return '< $0.0001';
  return `$${dollars.toFixed(dollars > 0 && dollars < 1 ? 4 : 2)}`;
}
