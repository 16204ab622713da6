import { defineWorkflow } from '../../domain/define-workflow.ts';
import { Refusal } from '../../domain/errors.ts';
import type { Workflow } from '../../domain/workflow.ts';
import { messages, worded } from '../../language/messages/index.ts';
import { COMMAND_OF } from '../../language/requests/built-in.ts';
import type { ToolHost } from '../../tools/host.ts';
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
