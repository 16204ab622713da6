import { z } from 'zod';
import { messageOf } from '../../lib/errors.ts';
import { FinalError, Refusal } from '../errors.ts';
import type { Logger } from '../logger.ts';
import type { Utterance } from '../routing/rule.ts';
import { SlackBusy } from '../types/slack-busy.ts';
import type { Feature } from './define-feature.ts';

type Callable = (...args: never[]) => unknown;

const matchSchema = z.looseObject({ workflow: z.string().nullable(), input: z.unknown().optional() }).nullish();

/** An extension's rules, screens and forms, made to fail at once and by name. Otherwise Errand would take a slip in one for an outage. */
export function withNamedFaults(name: string, feature: Feature, log: Logger): Feature {
  function guarded<Work extends Callable>(
    what: string,
    work: Work,
    Fault: typeof FinalError | typeof Refusal = FinalError,
  ): Work {
    const run = async (...args: never[]): Promise<unknown> => {
      try {
        return await work(...args);
      } catch (error) {
        if (error instanceof Refusal || error instanceof SlackBusy) throw error;
        log.warn({ feature: name, err: error }, `a ${what} of an extension failed`);
        throw new Fault(`A ${what} of the feature "${name}" failed: ${messageOf(error)}`);
      }
    };
    return run as Work;
  }
  const rule = <Work extends (utterance: Utterance, more: never) => unknown>(work: Work): Work =>
    guarded('rule', async (utterance: Utterance, more: never) =>
      checkedMatch(await work(utterance, more), utterance),
    ) as Work;
  const each = <Value>(
    all: Record<string, Value> | undefined,
    change: (value: Value) => Value,
  ): Record<string, Value> => Object.fromEntries(Object.entries(all ?? {}).map(([key, value]) => [key, change(value)]));
  return {
    ...feature,
    commands: each(feature.commands, rule),
    subcommands: each(feature.subcommands, rule),
    onEdit: feature.onEdit && rule(feature.onEdit),
    // A fault here would cost the event its ack.
    overhears: (reply) => guarded('rule', async () => (await feature.overhears?.(reply)) === true)().catch(() => false),
    earlyRules: feature.earlyRules?.map(rule),
    wrappingRules: feature.wrappingRules?.map(rule),
    rules: feature.rules?.map(rule),
    lateRules: feature.lateRules?.map(rule),
    screens: each(feature.screens, (screen) => guarded('screen', screen)),
    forms: each(feature.forms, ({ open, submit, anyoneMayClick }) => ({
      anyoneMayClick,
      open: guarded('form', open, Refusal),
      submit: guarded('form', submit, Refusal),
    })),
  };
}

function checkedMatch(given: unknown, { workflows }: Utterance): unknown {
  if (given === false) return null;
  const { success, data: match } = matchSchema.safeParse(given);
  if (!success) throw new Error('it must return { workflow, input } or null.');
  if (match?.workflow && !workflows.has(match.workflow)) throw new Error(`there is no workflow "${match.workflow}".`);
  // It throws if the input cannot be stored.
  JSON.stringify(match);
  return given ?? null;
}
