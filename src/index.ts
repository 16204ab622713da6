export { FinalError, NotApproved, Refusal, ToolError } from './core/errors.ts';
export {
  defineFeature,
  type FeatureDefinition,
  type FeatureServices,
  type Store,
} from './core/features/define-feature.ts';
export type { Match, Rule, Utterance } from './core/features/feature.ts';
export { defineWorkflow, type Task } from './core/tasks/define-workflow.ts';
export { type Agent, defineAgent, type Tier } from './core/types/agent.ts';
export { type Answer, APPROVE, type Choice, type Question, REJECT } from './core/types/ask.ts';
export type { Attachment } from './core/types/chat.ts';
export { Undelivered } from './core/types/delivery.ts';
export {
  defineHook,
  type Hook,
  type HookContext,
  type HookEvents,
  type HookPoint,
  type HookTier,
  type Verdict,
} from './core/types/hook.ts';
export type { Person } from './core/types/person.ts';
export type { Thing, Verb } from './core/types/subject.ts';
export type { Result } from './core/types/task.ts';
export type { Effect, ToolArguments, ToolCall, ToolResult } from './core/types/tool.ts';
export {
  type Button,
  type Field,
  type Form,
  type FormValues,
  type Part,
  textView,
  type View,
} from './core/types/view.ts';
export type {
  Approval,
  CallOptions,
  FormDefinition,
  Outcome,
  PlanApproval,
  Reader,
  Screen,
  State,
  StepContext,
  Workflow,
} from './core/types/workflow.ts';
export type { Language } from './features/todos/language/reading.ts';
