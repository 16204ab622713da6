import type { Ending } from './task.ts';
import type { Risk, ToolArguments, ToolResult } from './tool.ts';
import type { View } from './view.ts';

/** What each point hands to its hooks. `value` is the part that a hook may change. */
export interface HookEvents {
  beforeTask: { workflow: string; value: unknown };
  afterTask: { workflow: string; status: Ending; value: undefined };
  beforeStep: { workflow: string; state: string; value: unknown };
  afterStep: { workflow: string; state: string; value: unknown };
  beforeTool: { tool: string; risk: Risk; agent: string | null; value: ToolArguments };
  afterTool: {
    tool: string;
    risk: Risk;
    agent: string | null;
    internal: boolean;
    args: ToolArguments;
    value: ToolResult;
  };
  /** After any approval, and just before the effect is committed. */
  beforeWrite: {
    tool: string;
    risk: Risk;
    args: ToolArguments;
    /** It changes only Errand's own rows. */
    internal: boolean;
    workflow: string;
    state: string;
    approvedBy: string[];
    /** Its workflow says that a freeze does not stop it. */
    duringFreeze?: boolean;
    value: undefined;
  };
  /** `value` is what the agent is asked, and then what it answered. */
  beforeAgent: { workflow: string; agent: string; value: string };
  afterAgent: { workflow: string; agent: string; value: unknown };
  /** Before a step's result, post, DM or question goes out. An approval must go on showing what it approves. */
  beforeOutput: {
    workflow: string;
    inChannel: boolean;
    approval?: boolean;
    /** The text so far of a step that streams. It comes again as it grows, and only its Markdown is shown. */
    partial?: boolean;
    /** The task has read outside content. */
    readOutside?: boolean;
    /** The request's own words. */
    said?: string;
    value: View;
  };
  onError: { workflow: string; state: string; cause: string; value: undefined };
}
