import { withDeadline } from '../../lib/async/deadline.ts';
import { messageOf } from '../../lib/errors.ts';
import { FinalError, OutcomeUnknown, Refusal } from '../errors.ts';
import type { Logger } from '../logger.ts';
import type { Question } from '../types/ask.ts';
import type { Hook, HookContext, HookPoint, Verdict } from '../types/hook.ts';
import type { HookEvents } from '../types/hook-events.ts';
import { SlackBusy } from '../types/slack-busy.ts';
import type { TraceEvent } from '../types/trace.ts';
import { messages } from '../wording/index.ts';

const HOOK_TIMEOUT_MS = 10_000;

/** What hooks need from the task, or the lone read, that they run for. */
export interface HookScope {
  hookContext: HookContext;
  log: Logger;
  trace(event: TraceEvent): void;
  note(text: string): void;
  /** Returns once the person has agreed. */
  confirm(key: string, question: Question): void;
}

export type AlertAdmins = (failure: { hook: string; cause: string; context: HookContext }) => Promise<void>;

function subjectOf(event: HookEvents[HookPoint]): string {
  return 'tool' in event ? event.tool : event.workflow;
}

function applies(hook: Hook, event: HookEvents[HookPoint], scope: HookScope): boolean {
  return (!hook.only || hook.only.includes(subjectOf(event))) && hook.when?.(event, scope.hookContext) !== false;
}

export class HookRunner {
  readonly #hooks: Map<HookPoint, Hook[]>;
  readonly #alert: AlertAdmins;

  constructor(hooks: Hook[], alert: AlertAdmins) {
    this.#hooks = Map.groupBy(hooks, (hook) => hook.on);
    this.#alert = alert;
  }

  at(point: HookPoint): Hook[] {
    return this.#hooks.get(point) ?? [];
  }

  /** The hooks that could change or refuse this event. */
  deciding<Point extends HookPoint>(point: Point, event: HookEvents[Point], scope: HookScope): Hook[] {
    return (this.#hooks.get(point) ?? []).filter((hook) => hook.tier !== 'debug' && applies(hook, event, scope));
  }

  /** Runs the point's hooks in order, and returns the event's value as they left it. */
  async run<Point extends HookPoint>(
    point: Point,
    event: HookEvents[Point],
    scope: HookScope,
    key = '',
  ): Promise<HookEvents[Point]['value']> {
    let value: unknown = event.value;
    for (const hook of this.#hooks.get(point) ?? []) {
      if (!applies(hook, { ...event, value } as HookEvents[Point], scope)) continue;
      // Each gets a copy: only a `change` verdict may alter what is done.
      const verdict = await this.#consult(hook, structuredClone({ ...event, value }), scope);
      if (!verdict || hook.tier === 'debug') continue;
      if ('refuse' in verdict) throw new Refusal(verdict.refuse);
      if ('hold' in verdict) throw new FinalError(verdict.hold);
      if ('change' in verdict) value = verdict.change;
      if ('note' in verdict) scope.note(verdict.note);
      if ('ask' in verdict) {
        if (point !== 'beforeStep' && point !== 'beforeTool') throw new FinalError(`A ${point} hook cannot ask.`);
        scope.confirm(`hook:${hook.name}:${key}`, verdict.ask);
      }
    }
    return value as HookEvents[Point]['value'];
  }

  async #consult(hook: Hook, event: HookEvents[HookPoint], scope: HookScope): Promise<Verdict<unknown>> {
    const began = performance.now();
    const trace = (outcome: string, said?: object): void => {
      const detail = said && { subject: subjectOf(event), ...said };
      scope.trace({ kind: 'hook', name: `${hook.on}:${hook.name}`, outcome, ms: performance.now() - began, detail });
    };
    try {
      const late = (): Error => new Error(`no answer in ${HOOK_TIMEOUT_MS / 1000} s`);
      const verdict = await withDeadline(hook.run(event, scope.hookContext), HOOK_TIMEOUT_MS, late);
      const given = typeof verdict === 'object' && verdict !== null ? verdict : undefined;
      trace(given && hook.tier === 'debug' ? 'ignored' : (Object.keys(given ?? {})[0] ?? 'allow'), given);
      return given;
    } catch (error) {
      const cause = messageOf(error);
      if (error instanceof Refusal && hook.tier !== 'debug') {
        trace('refuse', { refuse: cause });
        throw error;
      }
      // The hook has not failed: the task waits, and it is asked again.
      if (error instanceof SlackBusy && hook.tier !== 'debug') throw error;
      trace('failed', { cause });
      scope.log.warn({ hook: hook.name, tier: hook.tier, cause }, 'a hook failed');
      if (hook.tier === 'debug') return undefined;
      if (hook.tier === 'system') await this.#alert({ hook: hook.name, cause, context: scope.hookContext });
      const text = messages(scope.hookContext.language).task.hookFailed(hook.name, cause);
      // A read that got no answer may get one at the state's next try.
      throw error instanceof OutcomeUnknown ? new Error(text) : new FinalError(text);
    }
  }
}
