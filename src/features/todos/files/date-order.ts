import type { DateOrder, WrittenDate } from './written-date.ts';

const ORDERS: DateOrder[] = ['dmy', 'mdy', 'ymd'];

/**
 * Returns a function that gives the days which a date of this column can mean: one when it is settled. The rest of the
 * column decides first, then the locale.
 */
export function settleOrder(column: WrittenDate[], locale: string | undefined): (date: WrittenDate) => string[] {
  const evidence = column.filter(({ openOrder, days }) => openOrder && days.size > 0);
  const possible = ORDERS.filter((order) => evidence.every(({ days }) => days.has(order)));
  const preferred = ordersOf(locale).find((order) => possible.includes(order));

  return ({ days, openOrder, dotted }) => {
    // Dots come from places that put the day first, while many Slack accounts are left at en-US.
    const trustsLocale = preferred && !(dotted && preferred === 'mdy');
    // Nobody writes the year first in two digits unless their locale does.
    const left = possible.length > 1 ? possible.filter((order) => order !== 'ymd') : possible;
    const orders = !openOrder || left.length === 0 ? ORDERS : trustsLocale ? [preferred] : left;
    return [...new Set(orders.flatMap((order) => days.get(order) ?? []))].sort();
  };
}

/** Where the year comes first, the month still comes before the day. */
function ordersOf(locale: string | undefined): DateOrder[] {
  if (!locale) return [];
  try {
    const parts = new Intl.DateTimeFormat(locale.replace('_', '-')).formatToParts(0);
    const first = parts.find(({ type }) => type !== 'literal')?.type;
    return first === 'day' ? ['dmy'] : first === 'month' ? ['mdy'] : ['ymd', 'mdy'];
  } catch {
    return [];
  }
}
