export { type Agent, defineAgent, type Tier } from './domain/agent.ts';
export { type Answer, APPROVE, type Choice, type Question, REJECT } from './domain/ask.ts';
export type { Attachment } from './domain/chat.ts';
export { Undelivered } from './domain/delivery.ts';
export { FinalError, NotApproved, Refusal, ToolError } from './domain/errors.ts';
export {
  defineHook,
  type Hook,
  type HookContext,
  type HookEvents,
  type HookPoint,
  type HookTier,
  type Verdict,
} from './domain/hook.ts';
export type { Person } from './domain/person.ts';
export type { Language } from './domain/reading.ts';
export type { Thing, Verb } from './domain/subject.ts';
export type { Result } from './domain/task.ts';
export type { Effect, ToolArguments, ToolCall, ToolResult } from './domain/tool.ts';
export { type Button, type Field, type Form, type FormValues, type Part, textView, type View } from './domain/view.ts';
export {
  type Approval,
  type CallOptions,
  defineWorkflow,
  type Outcome,
  type PlanApproval,
  type State,
  type StepContext,
  type Workflow,
} from './domain/workflow.ts';
