import { DateTime } from 'luxon';
import { z } from 'zod';
import type { Priority } from '../../../servers/todos/contract/todo.ts';
import { Refusal } from '../../core/errors.ts';
import { setUpFeatures } from '../../core/features/registry.ts';
import { Router, type TaskActions } from '../../core/routing/router.ts';
import type { Person } from '../../core/types/person.ts';
import type { Origin, RequestBody } from '../../core/types/request.ts';
import type { Decision } from '../../core/types/task.ts';
import { BUILT_IN_FEATURES } from '../../features/index.ts';
import { readDraft, readMessage } from '../../features/todos/language/index.ts';
import type { Meaning } from '../../features/todos/language/reading.ts';
import { isValidZone, wallClock } from '../../lib/time/due.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import { instantOf } from '../../lib/time/wall-clock.ts';
import { checkConfig } from '../../wiring/config.ts';
import { idleServices } from '../../wiring/idle-services.ts';

/** A reading in the flat form that `errand parse` prints and `errand eval` scores. */
export interface Summary {
  /** A to-do intent, another workflow's name, or `unknown`. */
  intent: string;
  title: string | null;
  /** Local, with no offset. Null also where Errand would ask. */
  due: string | null;
  recurrence: string | null;
  priority: Priority;
}

const LOCAL_TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?$/;

function isLocalTime(text: string): boolean {
  return LOCAL_TIME.test(text) && DateTime.fromISO(text.replace(' ', 'T'), { zone: 'utc' }).isValid;
}

const NOW_ERROR = 'must be a local time with no offset, such as 2026-03-02T09:30:00';
const ZONE_ERROR = 'must be an IANA time zone, such as Europe/Berlin';

export const summaryInput = z.object(
  {
    text: z.string('must be a string'),
    now: z.string(NOW_ERROR).refine(isLocalTime, NOW_ERROR).nullish(),
    tz: z.string(ZONE_ERROR).refine(isValidZone, ZONE_ERROR).nullish(),
    locale: z.string('must be a string such as en-GB').nullish(),
  },
  'must be an object with "text"',
);
export type SummaryInput = z.infer<typeof summaryInput>;

/** The zone is UTC, and the time the present, unless given. */
export function contextOf({ now, tz, locale }: SummaryInput): ReadingContext {
  const zone = tz ?? 'UTC';
  const wall = now && DateTime.fromISO(now.replace(' ', 'T'), { zone: 'utc' }).toMillis();
  return {
    now: typeof wall === 'number' ? new Date(instantOf(wall, zone)) : new Date(),
    zone,
    locale: locale ?? undefined,
  };
}

function subjectOf(
  meaning: Meaning,
  text: string,
  context: ReadingContext,
): { title?: string; priority?: Priority | null } {
  if (meaning.intent === 'todo.add') return meaning.drafts[0] ?? {};
  // What the "Add as a to-do" button would store.
  if (meaning.intent === 'unknown') return readDraft(text, context);
  if (meaning.intent === 'todo.list') return { title: meaning.filter.words, priority: meaning.filter.priority };
  const title = 'selection' in meaning && meaning.selection.kind === 'words' ? meaning.selection.words : undefined;
  return { title, priority: meaning.intent === 'todo.edit' ? meaning.changes.priority : null };
}

let router: Router | undefined;

/** The bot's own router, for a DM from someone with nothing stored, no config and no model. */
async function route(text: string, { now, zone, locale }: ReadingContext): Promise<Decision> {
  if (!router) {
    const services = idleServices(checkConfig({}, 'errand.yaml'));
    router = new Router({
      ...setUpFeatures([{ features: BUILT_IN_FEATURES }], services),
      ...services,
      actions: NO_ACTIONS,
    });
  }
  const who = { workspace: 'T0', person: 'U0' };
  const preferences = { zone: null, language: null };
  const person: Person = {
    workspace: who.workspace,
    id: who.person,
    name: '',
    zone,
    locale: locale ?? null,
    language: 'en',
    preferences,
  };
  const origin: Origin = { via: 'message', channel: 'D0', direct: true };
  const body: RequestBody = { kind: 'text', text, addressed: true, files: [] };
  return router.decide(
    { id: '', request: { ...who, key: '', receivedAt: now.toISOString(), origin, body } },
    person,
    (work) => work,
  );
}

/** With nothing stored, there is no question to answer and no task to cancel. */
const NO_ACTIONS: TaskActions = { answer: async () => 'gone', cancel: async () => 'gone' };

export async function summarise(text: string, context: ReadingContext): Promise<Summary> {
  const { meaning, timing } = readMessage(text, context);
  const { workflow } = await route(text, context).catch((error: unknown) => {
    if (error instanceof Refusal) return { workflow: null };
    throw error;
  });
  // Of a message that is left to the to-do rules, their reading says more than the workflow's name.
  const other = workflow && workflow !== 'reply' && !workflow.startsWith('todo.') ? workflow : null;
  const { title, priority } = other ? {} : subjectOf(meaning, text, context);
  return {
    intent: other ?? meaning.intent,
    title: title ?? null,
    due: timing.due && wallClock(timing.due, context.zone),
    recurrence: timing.recurrence,
    priority: priority ?? 'medium',
  };
}
