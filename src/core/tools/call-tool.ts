import { giveWayIfSlow } from '../../lib/async/give-way.ts';
import { fingerprint } from '../../lib/ids.ts';
import { FinalError, ToolError } from '../errors.ts';
import { SLACK_BUSY, SlackBusy } from '../types/slack-busy.ts';
import type { ToolArguments, ToolResult } from '../types/tool.ts';
import { isUnvouchedRead, type Tool } from './mcp/tool.ts';
import { mayHold, needsApproval } from './rules.ts';
import type { CallTool } from './scope.ts';
import { type PreparedCall, send } from './send.ts';
import { askToSignIn, needsSignIn, requireSignIn } from './sign-in.ts';
import { readOnce } from './unvouched-read.ts';
import { type WriteDependencies, writeInTurn } from './write.ts';

/** The one way to a tool: validate → hooks → approval → effect → MCP → hooks → trace. */
export function createCallTool(deps: WriteDependencies): CallTool {
  const { host, hooks, config } = deps;
  return async (scope, name, given = {}, options = {}) => {
    const personal = host.personal(name);
    const isOthers = (): boolean => personal?.listedTo(scope.caller.person)?.has(name) === false;
    // It may be listed only to this person.
    if (personal && (!host.known(name) || isOthers())) await requireSignIn(scope, personal);
    // Its server may be restarting.
    const finding = host.find(name);
    const tool = await (scope.ledger?.waitFor(finding) ?? finding);
    if (!tool || isOthers()) throw new FinalError(`There is no tool named ${name}.`);
    const agent = options.agent ?? null;
    if (agent !== null && !mayHold(tool, agent, config().tools)) {
      throw new ToolError(`The agent ${agent} may not use ${name}.`, { code: 'not_allowed', safeToRepeat: false });
    }
    const began = performance.now();
    const asked = validated(tool, given);
    await giveWayIfSlow(began);
    const { ledger } = scope;
    const key = ledger?.keyFor(name, asked) ?? '';
    await giveWayIfSlow(began);
    const earlier = ledger?.effects().find((effect) => effect.key === key && effect.status !== 'failed');

    // A write already begun has passed its hooks, and to them its own result would look like a conflict.
    const about = { tool: name, risk: tool.risk, agent };
    const hooked = earlier?.args ?? (await hooks.run('beforeTool', { ...about, value: asked }, scope, key));
    const changed = hooked !== asked && fingerprint(hooked) !== fingerprint(asked);
    const args = changed ? validated(tool, hooked) : asked;
    // Before the approval, which would otherwise be given for a call that cannot be made.
    if (personal && !earlier) await requireSignIn(scope, personal);
    const isQuiet = options.quiet && tool.risk === 'read' && tool.repeatable;
    const shown = !isQuiet && (!tool.internal || agent !== null || options.shown);
    const watch = shown ? ledger?.watch({ tool: name, args }, key, agent) : undefined;
    // The caller's description would not show what a hook changed.
    const call: PreparedCall = {
      tool,
      key,
      args,
      watch,
      options: changed ? { ...options, approval: undefined } : options,
    };

    const plainRead = tool.risk === 'read' && !needsApproval(tool, config().tools, args);
    const planners = plainRead && !tool.internal ? (ledger?.plannedBy({ tool: name, args }, key) ?? []) : [];
    const reading = planners.length > 0 ? { ...scope, caller: { ...scope.caller, approvedBy: planners } } : scope;
    const make = async (): Promise<ToolResult> => {
      const value = await (plainRead ? send(reading, call) : writeInTurn(deps, scope, call)).catch(passOnSlackBusy);
      const result = await hooks.run('afterTool', { ...about, internal: tool.internal, args, value }, scope);
      watch?.update({ result: await ledger?.store(result), status: result.outcome === 'skipped' ? 'unknown' : 'done' });
      return result;
    };
    const making = plainRead && isUnvouchedRead(tool) ? readOnce(scope, call, make) : make();
    const result = await making.catch((error: unknown) => {
      if (personal && needsSignIn(scope, error)) askToSignIn(scope, personal.name);
      throw error;
    });
    return watch ? { ...result, callId: watch.id } : result;
  };
}

function passOnSlackBusy(error: unknown): never {
  throw error instanceof ToolError && error.code === SLACK_BUSY ? new SlackBusy(error.message) : error;
}

/** Drops any `confirm`: only an approval supplies it. */
function validated(tool: Tool, given: ToolArguments): ToolArguments {
  const { confirm: _claimed, ...args } = JSON.parse(JSON.stringify(given)) as ToolArguments;
  const problem = tool.check(tool.takesConfirm ? { ...args, confirm: true } : args);
  if (problem === null) return args;
  throw new ToolError(`Bad arguments for ${tool.name}: ${problem}`, { code: 'bad_arguments', safeToRepeat: false });
}
