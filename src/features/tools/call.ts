import { defineWorkflow, Refusal, type ToolHost, type Workflow } from '../../index.ts';
import { asTyped, readArguments } from './arguments.ts';
import { CALL_STEP_SECONDS, findTool, runTool } from './run-tool.ts';
import { localized, messages } from './wording.ts';

const COMMAND = /^`?(?<name>[^\s.{`]+\.[^\s{`]+)(?:`(?=\s|$))?\s*(?<json>[\s\S]*)$/;

/** `/errand tool SERVER.TOOL {json}`. Its text is as Slack sent it. */
export function toolCall(host: ToolHost): Workflow {
  return defineWorkflow<{ text: string }>({
    name: 'tool',
    version: 1,
    command: 'tool',
    title: localized((t) => t.tools.callTitle),
    start: 'call',
    label: localized((t) => t.tools.callStep),
    timeoutSeconds: CALL_STEP_SECONDS,
    async run(task, { text }) {
      const t = messages(task.language).tools;
      const { name, json = '' } = COMMAND.exec(asTyped(text).replace(/^`([^`]+)`$/, '$1'))?.groups ?? {};
      if (!name) throw new Refusal(t.usage);
      await findTool(task, host, name);
      return runTool(task, { tool: name, args: readArguments(json, task.language) });
    },
  });
}
