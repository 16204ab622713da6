import { Refusal } from '../../core/errors.ts';
import { COMMAND_OF } from '../../core/routing/built-in.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import type { ToolHost } from '../../core/tools/host.ts';
import type { Workflow } from '../../core/types/workflow.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { asTyped, readArguments } from './arguments.ts';
import { CALL_STEP_SECONDS, findTool, runTool } from './run-tool.ts';

const COMMAND = /^`?(?<name>[^\s.{`]+\.[^\s{`]+)(?:`(?=\s|$))?\s*(?<json>[\s\S]*)$/;

/** `/errand tool SERVER.TOOL {json}`. Its text is as Slack sent it. */
export function toolCall(host: ToolHost): Workflow {
  return defineWorkflow<{ call: { text: string } }>({
    name: 'tool',
    version: 1,
    command: COMMAND_OF.tool,
    title: worded((t) => t.tools.callTitle),
    start: 'call',
    states: {
      call: {
        label: worded((t) => t.tools.callStep),
        timeoutSeconds: CALL_STEP_SECONDS,
        async run(task, { text }) {
          const t = messages(task.language).tools;
          const { name, json = '' } = COMMAND.exec(asTyped(text).replace(/^`([^`]+)`$/, '$1'))?.groups ?? {};
          if (!name) throw new Refusal(t.usage);
          await findTool(host, name, t);
          return { done: await runTool(task, { tool: name, args: readArguments(json, t) }) };
        },
      },
    },
  });
}
