import { hideSecrets } from '../../../lib/text/secrets.ts';
import { defuse, fence } from '../../guardrails/fence.ts';
import { estimateTokens, shareOut, startWithin } from './tokens.ts';

/** With less room than this, a text says too little to be worth its frame. */
const MIN_TOKENS = 60;
const NOTE_TOKENS = 12;

export interface Entry {
  text: string;
  /** Goes before the text of an entry that is not fenced. */
  lead?: string;
  /** With these it is fenced as data. */
  labels?: Record<string, string>;
  /** Someone other than the requester may have chosen its words. */
  outside?: boolean;
}

/** One kind of memory. */
export interface Section {
  heading: string;
  /** Its part of the budget, when there is not enough for all. */
  weight: number;
  /** The most wanted first. */
  entries: Entry[];
  /** Shown in the opposite order, as a conversation is. */
  reversed?: boolean;
}

function draw({ lead = '', labels }: Entry, text: string): string {
  return labels ? fence(text, labels) : defuse(lead + text);
}

function frameCost(entry: Entry): number {
  return estimateTokens(draw(entry, '')) + 1;
}

/** Secrets are hidden before anything is cut: half of one would no longer be recognised. */
export function prepared(section: Section): Section & { need: number } {
  const entries = section.entries.map((entry) => ({ ...entry, text: defuse(hideSecrets(entry.text)) }));
  const need = entries.reduce((sum, entry) => sum + frameCost(entry) + estimateTokens(entry.text), 0);
  return { ...section, entries, need: need && need + overhead(section) };
}

function overhead({ heading }: Section): number {
  return estimateTokens(heading) + 2 + NOTE_TOKENS;
}

/** Leaves out the least wanted entries, then shortens the longest, and says so. */
export function fitSection(section: Section, budget: number): { text: string; outside: boolean } {
  const room = budget - overhead(section);
  const kept: Entry[] = [];
  let left = room;
  for (const entry of section.entries) {
    left -= frameCost(entry) + Math.min(estimateTokens(entry.text), MIN_TOKENS);
    if (left < 0) break;
    kept.push(entry);
  }
  if (kept.length === 0) return { text: '', outside: false };

  const frames = kept.map(frameCost);
  const claims = kept.map((entry) => ({ need: estimateTokens(entry.text), weight: 1 }));
  const shares = shareOut(room - frames.reduce((sum, frame) => sum + frame), claims);
  const lines = kept.map((entry, index) => {
    const share = shares[index] ?? 0;
    if (share === claims[index]?.need) return draw(entry, entry.text);
    const start = startWithin(entry.text, share - NOTE_TOKENS);
    return draw(entry, `${start}\n[cut: ${entry.text.length - start.length} more characters]`);
  });
  const dropped = section.entries.length - kept.length;
  if (dropped > 0) lines.push(`[${dropped} more left out]`);
  return {
    text: [`## ${section.heading}`, ...(section.reversed ? lines.reverse() : lines)].join('\n'),
    outside: kept.some((entry) => entry.outside),
  };
}
