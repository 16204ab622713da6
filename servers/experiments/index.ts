import type { z } from 'zod';
import type { ToolArguments } from '../../src/core/types/tool.ts';
import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { createMcpServer, type ServedTool, serveTool } from '../common/mcp-server.ts';
import { EXPERIMENT_TOOLS, type ExperimentToolName } from './contract/tools.ts';
import type { Tools } from './tools.ts';

type AnyTool = ServedTool<z.ZodObject, z.ZodObject>;

export function build(needs: ServerNeeds): BuiltServer {
  const server = createMcpServer('experiments');
  let tools: Promise<Tools> | undefined;
  for (const name of Object.keys(EXPERIMENT_TOOLS) as ExperimentToolName[]) {
    if (name === 'upload' && !needs.bot) continue;
    const run: AnyTool['run'] = async (...call) => {
      // The readers are loaded on first use, to keep start-up short.
      tools ??= import('./tools.ts').then(({ createTools }) => createTools(needs));
      return ((await tools)[name] as AnyTool['run'])(...call);
    };
    serveTool<z.ZodObject, z.ZodObject>(server, name, { ...EXPERIMENT_TOOLS[name], idempotent: true, run });
  }
  // It leaves other projects' runs out by itself, so a call need not name one.
  const projectOf = (_tool: string, args: ToolArguments): unknown => args.project;
  return { server, timeoutSeconds: 300, waived: ['upload'], bookkeeping: ['upload'], projectOf };
}
