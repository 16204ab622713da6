import { FinalError } from '../errors.ts';
import type { HookScope } from '../hooks/hook-runner.ts';
import { projectLists } from '../types/access.ts';
import type { HookContext } from '../types/hook.ts';
import type { Caller } from '../types/tool.ts';
import type { CallScope, CallTool } from './scope.ts';

type ReadingParty = Omit<HookContext, 'call'>;
type Reporting = Pick<HookScope, 'log' | 'trace' | 'note'>;

/** The scope of hooks, screens and forms. Its `hookContext` can call tools that read, and no others. */
export function readOnlyScope(callTool: CallTool, party: ReadingParty, reporting: Reporting): CallScope {
  const { person, origin, taskId } = party;
  const caller: Caller = {
    workspace: person.workspace,
    person: person.id,
    zone: person.zone,
    channel: origin && !origin.direct ? origin.channel : null,
    traceId: taskId ?? '',
    projects: projectLists(person),
  };
  const scope: CallScope = {
    ...reporting,
    caller,
    ledger: null,
    hookContext: { ...party, call: (tool, args) => callTool(scope, tool, args) },
    confirm() {
      throw new FinalError('A hook asked a question outside a step.');
    },
  };
  return scope;
}
