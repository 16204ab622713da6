import type { CallToolRequest, CallToolResult, Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import picomatch from 'picomatch';
import {
  CALLER_META,
  type CallChannel,
  type Caller,
  type Risk,
  type ToolArguments,
  type ToolResult,
} from '../../types/tool.ts';
import { readResult } from './result.ts';
import { type Check, quickCheck, wholeCheck } from './schema.ts';

const DEFAULT_TIMEOUT_SECONDS = 60;
const RISKIEST_FIRST: Risk[] = ['destructive', 'write', 'read'];

export interface Tool {
  /** `server.tool` */
  name: string;
  description: string;
  risk: Risk;
  /** False when it counts as destructive only because neither the config nor its annotations say. */
  riskStated: boolean;
  /** The config, or Errand's own server, says that calling it twice does no more than calling it once. */
  repeatable: boolean;
  needsApproval: boolean;
  takesConfirm: boolean;
  internal: boolean;
  personal: boolean;
  /** Though its server is personal, its result only repeats its arguments, so an agent may call it in a channel. */
  onlyEchoes: boolean;
  /** No agent may hold it. */
  publishes: boolean;
  /** It serves Errand's own workflows, and would only lengthen every prompt. */
  notForAgents: boolean;
  /** It is a write that changes only Errand's own rows, on a server that is not internal. */
  bookkeeping: boolean;
  /** It goes by Errand's own rows, so its refusal of a repeat covers the call before it too. */
  keepsLedger: boolean;
  /** The only people who may approve it for another, where its server's settings name them. */
  secondPeople: string[] | null;
  /** The project that a call names, for roles that are limited to some. */
  projectOf(args: ToolArguments): string | undefined;
  /** Names or patterns of the agents that may call it. Null allows all. */
  allowedAgents: string[] | null;
  inputSchema: McpTool['inputSchema'];
  /** What is wrong with the arguments, or null. */
  check(args: ToolArguments): string | null;
  send(args: ToolArguments, caller: Caller, channel?: CallChannel): Promise<ToolResult>;
}

/** How one server's tools are treated. `Tool` says what each property means. */
export interface Policy {
  name: string;
  risk?: Record<string, Risk>;
  /** Writes that need no approval. A destructive tool always needs one. */
  waived?: string[];
  /** Writes that may be sent again with no harm. */
  idempotent?: string[];
  /** Its annotations are only its own word, so no call is repeated on them. */
  outside?: boolean;
  /** It changes only Errand's own rows, so its writes are not outside writes. */
  internal?: boolean;
  /** It holds one person's data, which an agent never reads into a channel. */
  personal?: boolean;
  timeoutSeconds?: number;
  publishes?: string[];
  onlyEchoes?: string[];
  notForAgents?: string[];
  bookkeeping?: string[];
  keepsLedger?: boolean;
  secondPeople?: Record<string, string[] | null>;
  projectOf?(tool: string, args: ToolArguments): unknown;
  allowedAgents?: string[];
}

export interface Call extends CallChannel {
  params: CallToolRequest['params'];
  timeoutMs: number;
  /** Whose call it is, so that the server's questions reach nobody else. */
  person: string;
  task: string;
}

export function describeTool(listed: McpTool, policy: Policy, send: (call: Call) => Promise<CallToolResult>): Tool {
  const configured = configuredRisk(listed.name, policy.risk ?? {});
  const risk = configured ?? annotatedRisk(listed);
  const repeatable = policy.outside
    ? configured === 'read' || Boolean(policy.idempotent?.some((pattern) => matches(listed.name, pattern)))
    : risk === 'read' || listed.annotations?.idempotentHint === true;
  const waived = policy.waived?.some((pattern) => matches(listed.name, pattern));
  const timeoutMs = (policy.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  let check: Check | undefined;
  return {
    name: `${policy.name}.${listed.name}`,
    description: listed.description ?? '',
    risk,
    riskStated: risk !== 'destructive' || listed.annotations?.destructiveHint === true || configured !== undefined,
    repeatable,
    needsApproval: risk === 'destructive' || (risk === 'write' && !waived),
    takesConfirm: listed.inputSchema.properties?.confirm !== undefined,
    internal: policy.internal ?? false,
    publishes:
      /(?<![a-z])(?:un)?publish|[a-z]Publish/.test(listed.name) || Boolean(policy.publishes?.includes(listed.name)),
    personal: policy.personal ?? false,
    onlyEchoes: policy.onlyEchoes?.includes(listed.name) ?? false,
    notForAgents: policy.notForAgents?.includes(listed.name) ?? false,
    bookkeeping: policy.bookkeeping?.includes(listed.name) ?? false,
    keepsLedger: policy.keepsLedger ?? false,
    secondPeople: policy.secondPeople?.[listed.name] ?? null,
    projectOf(args) {
      const named = policy.projectOf?.(listed.name, args);
      return typeof named === 'string' ? named.trim() : undefined;
    },
    allowedAgents: policy.allowedAgents ?? null,
    inputSchema: listed.inputSchema,
    check(args) {
      check ??= (policy.internal ? quickCheck : wholeCheck)(listed.inputSchema);
      return check(args);
    },
    async send(args, caller, channel) {
      const params = { name: listed.name, arguments: args, _meta: { [CALLER_META]: caller } };
      const call = { ...channel, params, timeoutMs, person: caller.person, task: `${caller.person}:${caller.traceId}` };
      return readResult(await send(call), { risk, repeatable, internal: policy.internal ?? false });
    },
  };
}

/** A tool's name is no path, so `*` matches dots and slashes too. */
export function matches(name: string, pattern: string): boolean {
  return picomatch.isMatch(name, pattern, { dot: true, bash: true, nonegate: true });
}

/** It counts as a read only on its own server's word, so for all that Errand knows it changes things. */
export function isUnvouchedRead({ risk, repeatable }: Tool): boolean {
  return risk === 'read' && !repeatable;
}

function configuredRisk(name: string, configured: Record<string, Risk>): Risk | undefined {
  const rules = Object.entries(configured).filter(([pattern]) => matches(name, pattern));
  const exact = rules.find(([pattern]) => pattern === name)?.[1];
  return exact ?? RISKIEST_FIRST.find((risk) => rules.some(([, given]) => given === risk));
}

function annotatedRisk({ annotations }: McpTool): Risk {
  if (annotations?.readOnlyHint) return 'read';
  return annotations?.destructiveHint === false ? 'write' : 'destructive';
}
