import { areSameDays, type RepeatRule, spokenMonthDays, untilDay, WEEKEND, WORKING_WEEK } from './rule.ts';

const UNITS = { HOURLY: '小时', DAILY: '天', WEEKLY: '周', MONTHLY: '个月', YEARLY: '年' };
const WEEKDAYS = '一二三四五六日';

function place(nth: number): string {
  if (nth === -1) return '最后一';
  return `${nth < 0 ? '倒数' : ''}第${'一二三四五'[Math.abs(nth) - 1] ?? Math.abs(nth)}`;
}

function weekdays({ days = [], positions }: RepeatRule): string {
  const named = days.map(({ weekday, nth }) => `${nth ? `${place(nth)}个` : ''}周${WEEKDAYS[weekday - 1]}`);
  const kind = areSameDays(days, WORKING_WEEK) ? '工作日' : areSameDays(days, WEEKEND) ? '周末' : named.join('、');
  return positions ? `${positions.map((nth) => `${place(nth)}个`).join('、')}${kind}` : kind;
}

function pattern(rule: RepeatRule): string {
  const { frequency, interval = 1, days } = rule;
  const months = rule.months?.map((month) => `${month}月`).join('、') ?? '';
  const isByWeek = frequency === 'WEEKLY' || frequency === 'DAILY';
  if (days && isByWeek && interval === 1 && !rule.positions && !rule.monthDays) {
    return `${months}每${areSameDays(days, WORKING_WEEK) ? '个' : ''}${weekdays(rule)}`;
  }
  const unit = UNITS[frequency];
  const period = interval === 1 ? `每${unit.replace('个', '')}` : `每${interval === 2 ? '两' : interval}${unit}`;
  const monthDays = spokenMonthDays(rule).map((day) => (day < 0 ? `${place(day)}天` : `${day}日`));
  const on = `${months}${monthDays.join('、')}${days ? weekdays(rule) : ''}`;
  return on && interval > 1 ? `${period}的${on}` : `${period}${on}`;
}

export function describeInChinese(rule: RepeatRule): string {
  return [
    pattern(rule),
    rule.hours && rule.hours.length > 1 && `一天${rule.hours.length}次`,
    rule.count && `共${rule.count}次`,
    rule.until && `直到 ${untilDay(rule.until)}`,
  ]
    .filter(Boolean)
    .join('，');
}
