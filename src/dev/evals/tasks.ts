import type { Spent } from '../../core/models/cost.ts';
import type { Observed, Scenario } from './scenarios.ts';

export interface Verdict extends Spent {
  name: string;
  passed: boolean;
  /** The checks that it did not pass. */
  missed: string[];
  status: string;
  answer: string;
}

export function judge({ name, checks }: Scenario, seen: Observed, spent: Spent): Verdict {
  const missed = Object.entries(checks).flatMap(([check, holds]) => (holds(seen) ? [] : check));
  return { name, passed: missed.length === 0, missed, status: seen.status, answer: seen.answer, ...spent };
}

export function formatVerdict({ name, passed, missed, turns, tokens, dollars, ms, answer }: Verdict): string {
  const cost = dollars > 0 ? `, $${dollars.toFixed(4)}` : '';
  const line = `${name.padEnd(26)}${passed ? 'passed' : 'MISSED'}   ${turns} turns, ${tokens} tokens, ${(ms / 1000).toFixed(1)} s${cost}`;
  return passed
    ? line
    : `${line}\n  missed: ${missed.join('; ')}\n  answer: ${answer.replace(/\s+/g, ' ').slice(0, 300)}`;
}
