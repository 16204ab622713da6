import { decodeSlackText } from '../../features/todos/language/index.ts';
import type { Feature, Match, Rule, Utterance } from '../features/feature.ts';
import { threadKey } from '../outbox/store.ts';
import type { Person } from '../types/person.ts';
import type { Request, Upload } from '../types/request.ts';
import type { Workflow } from '../types/workflow.ts';
import { type Plan, run } from './plan.ts';
import { pauseIfLong } from './planning.ts';

const COMMAND = /^\s*(?<slash>\/errand\s+)?(?<word>[a-z][\w-]*)(?:\s+(?<rest>[\s\S]*))?$/i;

interface Registry {
  workflows: ReadonlyMap<string, Workflow>;
  rules: Rule[];
}

/** Commands, triggers and the features' rules: all that is decided before the to-do rules are asked. */
export async function planByRule(
  registry: Registry,
  request: Request,
  person: Person,
  { text, addressed, files }: { text: string; addressed: boolean; files: Upload[] },
): Promise<Plan | null> {
  const { origin } = request;
  const asCommand = (other: string): Match | null => commanded(registry, other, false);
  const utterance: Utterance = {
    text: decodeSlackText(text).trim(),
    person,
    // To the rules, a command from a program is a command.
    origin: origin.via === 'api' && request.body.kind === 'command' ? { ...origin, via: 'command' } : origin,
    now: new Date(request.receivedAt),
    files,
    thread: origin.channel && origin.threadTs ? threadKey(origin.channel, origin.threadTs) : null,
    addressed,
    // The other text may itself hold a request, and that one another. Following them all would take exponential time.
    match: async (other) =>
      asCommand(other) ?? matched(registry, { ...utterance, text: other, match: async (inner) => asCommand(inner) }),
  };
  const command = addressed ? commanded(registry, text, request.body.kind === 'command') : null;
  const match = command ?? (await matched(registry, utterance));
  if (!match) return null;
  // Anyone types a command in English.
  const written = /\p{Script=Han}/u.test(text) ? 'zh' : command ? null : 'en';
  const { workflow, input, audience, assumes } = match;
  return { ...run(workflow, input, audience), language: match.language ?? written, assumes };
}

/** Slack runs no slash command in a thread, so there "/errand tools" comes as text. */
function commanded({ workflows }: Registry, text: string, isCommand: boolean): Match | null {
  const { slash, word, rest = '' } = COMMAND.exec(text)?.groups ?? {};
  if (!word || !(isCommand || slash)) return null;
  const found = [...workflows.values()].find(({ command }) => command === word.toLowerCase());
  return found ? { workflow: found.name, input: { text: rest.trim() } } : null;
}

/** The features' rules, with the workflows' triggers after those that wrap another request. */
export function rulesOf(features: Feature[]): Rule[] {
  const triggered = features.flatMap(({ workflows }) => workflows.filter(({ trigger }) => trigger));
  const triggers: Rule = ({ text, addressed }) => {
    for (const { name, trigger } of addressed ? triggered : []) {
      const match = trigger && text.match(trigger);
      if (match) return { workflow: name, input: { text, ...match.groups } };
    }
    return null;
  };
  const of = (wraps: boolean): Rule[] =>
    features.flatMap((feature) => (Boolean(feature.wraps) === wraps && feature.rules) || []);
  return [...of(true), triggers, ...of(false)];
}

async function matched({ rules }: Registry, utterance: Utterance): Promise<Match | null> {
  for (const rule of rules) {
    await pauseIfLong(utterance.text);
    const match = await rule(utterance);
    if (match) return match;
  }
  return null;
}
