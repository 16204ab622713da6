export { type Agent, defineAgent, type Tier } from './domain/agent.ts';
export { type Answer, APPROVE, type Choice, type Question, REJECT } from './domain/ask.ts';
export type { Attachment } from './domain/chat.ts';
export { defineFeature, type FeatureDefinition, type FeatureServices, type Store } from './domain/define-feature.ts';
export { defineWorkflow, type Task } from './domain/define-workflow.ts';
export { Undelivered } from './domain/delivery.ts';
export { FinalError, NotApproved, Refusal, ToolError } from './domain/errors.ts';
export type { Match, Rule, Utterance } from './domain/feature.ts';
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
} from './domain/workflow.ts';
