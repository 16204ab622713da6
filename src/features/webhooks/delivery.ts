import type { z } from 'zod';
import { shorten } from '../../index.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import type { RunRequest } from '../runbooks/prepare.ts';

/** What a thread's first message shows. Every text in it came from outside. */
export interface WebhookNotice {
  /** Null for an event that has no state to follow. */
  state: 'firing' | 'resolved' | null;
  title: string;
  /** What alike events are counted under, in a storm. */
  kind: string;
  lines: string[];
  link?: string;
  /** A reply, for when the thread had said something else before. */
  change?: string;
  /** When it happened, where the sender says. An older event does not replace a newer. */
  at?: string;
  offers: (RunRequest & { title: string })[];
}

/** An alert, or a whole body: what a runbook's values are read from. */
export interface RunSource {
  /** A run is started once for each. */
  key: string;
  data: unknown;
  isNew: boolean;
}

/** One HTTP request, read but not yet compared with those before it. */
export interface WebhookDelivery {
  /** Deliveries with the same one share a thread. */
  thread: string;
  /** What it would put on record. */
  keys: string[];
  /** A key that comes again with another digest is a mistake of the sender's. */
  digest?: string;
  /** Null if it holds nothing new. `ageOf` says for how many milliseconds a key has been on record. `keys` go on it, and `forget` off. */
  news(
    ageOf: (key: string) => number | undefined,
  ): { keys: string[]; forget?: string[]; notice: Omit<WebhookNotice, 'offers'>; sources: RunSource[] } | null;
}

export class BadDelivery extends Error {}

const MAX_LINE_LENGTH = 300;

/** A value of the body as one short line. */
export function asLine(value: unknown, length = MAX_LINE_LENGTH): string {
  const text = typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
  // Hidden before it is cut, since part of a secret would not be recognised.
  return shorten(
    hideSecrets(text.slice(0, 20 * length))
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
    length,
  );
}

export function asLink(value: unknown): string | undefined {
  return typeof value === 'string' && value.length <= 1500 && /^https?:\/\/[^\s<>|]+$/.test(value)
    ? hideSecrets(value)
    : undefined;
}

export function parseBody<Shape>(schema: z.ZodType<Shape>, body: unknown, sender: string): Shape {
  const { data, error } = schema.safeParse(body);
  const [issue] = error?.issues ?? [];
  if (issue || data === undefined)
    throw new BadDelivery(
      `This is not what ${sender} sends. ${issue?.path.join('.') || 'The body'}: ${issue?.message}.`,
    );
  return data;
}

/** An event that is news once, as a whole. */
export function singleEvent(
  key: string,
  thread: string,
  data: unknown,
  notice: Omit<WebhookNotice, 'offers'>,
): WebhookDelivery {
  return {
    thread,
    keys: [key],
    news: (ageOf) => (ageOf(key) !== undefined ? null : { keys: [key], notice, sources: [{ key, data, isNew: true }] }),
  };
}
