// The public API, `errand-bot`. This first part is what docs/extending.md shows, and is kept stable.
export type { Recall } from './core/agents/context/build-context.ts';
export { FinalError, NotApproved, Refusal, ToolError } from './core/errors.ts';
export {
  defineFeature,
  type Feature,
  type FeatureDefinition,
  type FeatureServices,
} from './core/features/define-feature.ts';
export type { Store } from './core/features/store.ts';
export type { Edit, LateRule, Match, Rule, Utterance } from './core/routing/rule.ts';
export { defineWorkflow, type Task } from './core/tasks/define-workflow.ts';
export { type Agent, defineAgent, type Tier } from './core/types/agent.ts';
export { type Answer, APPROVE, type Choice, type Question, REJECT } from './core/types/ask.ts';
export type { Attachment } from './core/types/chat.ts';
export { Undelivered } from './core/types/delivery.ts';
export {
  defineHook,
  type Hook,
  type HookContext,
  type HookPoint,
  type HookTier,
  type Verdict,
} from './core/types/hook.ts';
export type { HookEvents } from './core/types/hook-events.ts';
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
export { runButton } from './core/wording/view-parts.ts';
export type { Language } from './lib/text/language.ts';

// The built-in features also stand on all that follows. An extension may too, but it can change between releases.

// People and their rights.
export { readAudit, recordAudit } from './core/access/audit-store.ts';
export { whyDenied } from './core/access/hooks.ts';
export { standingOf } from './core/access/people.ts';
export { inScope, type Scope } from './core/access/scope.ts';
export { isApproval, lacksScope } from './core/access/token-scopes.ts';
// Agents, models and skills.
export { readAttachment } from './core/agents/context/attachments.ts';
export type { ContextTask, Material } from './core/agents/context/build-context.ts';
export type { Entry } from './core/agents/context/section.ts';
export { estimateTokens, shareOut, startWithin } from './core/agents/context/tokens.ts';
export { checkedArguments } from './core/agents/normalise.ts';
export { AgentRuntime } from './core/agents/runtime.ts';
export { paragraphs, skillsPrompt, skillText } from './core/agents/skills.ts';
export { groupOf, searchTools } from './core/agents/tool-search.ts';
export { ANY_TOOL, offer, schemaFor, tierFor, toolCalled, toolsNamed } from './core/agents/toolbox.ts';
// Services, settings and the database.
export { channelId, isChannel, isGroup } from './core/config/access.ts';
export type { Config } from './core/config/config-file.ts';
export { MAX_TOOL_SECONDS } from './core/config/mcp-servers.ts';
export { approvalFields, approvalsSchema, approvers } from './core/config/tool-rules.ts';
export { readYamlFile, valuelessKeys, type YamlFile } from './core/config/yaml-file.ts';
export type { TableRules } from './core/data/table-rules.ts';
export { json, storableText } from './core/database/json.ts';
export { lockName } from './core/database/locks.ts';
export type { Db, Schema } from './core/database/schema.ts';
export { type Matching, matchesSearch, searchRank, searchVector } from './core/database/text-search.ts';
export { transact } from './core/database/transaction.ts';
export { OutcomeUnknown } from './core/errors.ts';
export type { FindTool, WebRoute } from './core/features/define-feature.ts';
export { defuse, FENCE_RULE, fence } from './core/guardrails/fence.ts';
export { amountOf, money, overBudget, resetOf } from './core/models/budget.ts';
export { type ModelUse, useByModel } from './core/models/cost.ts';
export {
  type Message,
  type ModelReply,
  type OfferedTool,
  type RequestedCall,
  toolAnswer,
  toolProblem,
  withoutReasoning,
} from './core/models/exchange.ts';
export { ContextOverflow, ModelDown, OverLimit } from './core/models/models.ts';
export { needsModel } from './core/models/needs-model.ts';
export { isUsedUp, limitsOn, spendingOf } from './core/models/spending.ts';
export { type Checked, correction, jsonIn, jsonInstruction, readReply } from './core/models/structured.ts';
// Messages and wording.
export { readTrouble } from './core/outbox/delivery-trouble.ts';
export { describeTrouble } from './core/outbox/describe-trouble.ts';
export { receiptOnDelivery, type Sent } from './core/outbox/receipt-on-delivery.ts';
export type { NewMessage } from './core/outbox/store.ts';
// Tasks, routing and timers.
export { type Option, type Reply, reply } from './core/routing/reply.ts';
export { ignore, pauseIfLong, run } from './core/routing/rule.ts';
export type { FollowUp } from './core/routing/verbs.ts';
export type { Batch, Services } from './core/services.ts';
export { readSkillFile } from './core/skills/files.ts';
export { SkillLibrary } from './core/skills/library.ts';
export { fillPlaceholders } from './core/skills/placeholders.ts';
export { nameKey, type Skill, type SkillSet, type Skipped } from './core/skills/skill.ts';
export { fillSkill, findSkill, skillsFor, withDependencies } from './core/skills/use.ts';
export { drawAsk, noWrites, uncertainWrites } from './core/tasks/card.ts';
export { asksOf, pendingAsks } from './core/tasks/store/asks.ts';
export { effectsOf } from './core/tasks/store/changes.ts';
export {
  findTask,
  type StoredTask,
  summariseTasks,
  type TaskFilter,
  type TaskSummary,
} from './core/tasks/store/find.ts';
export { changeLock, liveLocks, saveLock } from './core/tasks/store/held-locks.ts';
export {
  lastOriginIn,
  NO_TOPIC,
  RECENT_MS,
  recentTopics,
  type Topic,
  topicOfDirect,
  topicOfThread,
  undeclared,
} from './core/tasks/store/topics.ts';
export { changeTimers } from './core/timers/store.ts';
// Tools.
export { BY_PERSON, describeLock, refuseIfLocked } from './core/tools/held-locks.ts';
export { ToolHost } from './core/tools/host.ts';
export { outputOf, wholeResult } from './core/tools/large-results.ts';
export { fieldOf, type ObjectSchema, type Property, propertyOf, typedValue } from './core/tools/mcp/fields.ts';
export { wholeCheck } from './core/tools/mcp/schema.ts';
export type { HostedServer } from './core/tools/mcp/server.ts';
export { matches, type Tool } from './core/tools/mcp/tool.ts';
export { approvalRuleFor, isPublishing, needsApproval, ruleFor, type ToolRules } from './core/tools/rules.ts';
export { attach, type Hide, showArguments, showResult } from './core/tools/show/output.ts';
export { hasCode, NOT_REPEATED } from './core/tools/tool-failure.ts';
export { typedCall } from './core/tools/typed-call.ts';
export { isAdmin, mayCall, mayRun, maySetUp } from './core/types/access.ts';
export { type ApprovalRule, type Ask, approversOf, asApproved } from './core/types/ask.ts';
export type { AuditAction, AuditEntry } from './core/types/audit.ts';
export type { Chat } from './core/types/chat.ts';
export { CALLED_OFF, UNDELIVERED } from './core/types/delivery.ts';
export { languageFor, type Preferences } from './core/types/person.ts';
export {
  type Audience,
  type Identity,
  MAX_MESSAGE_LENGTH,
  type Origin,
  type Quoted,
  quotedIn,
  type Request,
  type Upload,
} from './core/types/request.ts';
export { isService, SERVICE_NAME, type ServiceAccount, serviceId } from './core/types/service-account.ts';
export { SlackBusy } from './core/types/slack-busy.ts';
export {
  type Assumption,
  allMean,
  isThing,
  type ListSubject,
  listSubjectOf,
  type Start,
  type Subject,
} from './core/types/subject.ts';
export { hasEnded, OPEN_STATUSES, type TaskRecord, type TaskStatus } from './core/types/task.ts';
export type { TimerState } from './core/types/timer.ts';
export {
  type CallRecord,
  COMMAND_FAILED,
  mayHaveChanged,
  PARTLY_DONE,
  type PlannedCall,
  type Risk,
  type ToolFailure,
} from './core/types/tool.ts';
export type { FieldOption } from './core/types/view.ts';
export {
  type Instead,
  inLanguage,
  type Wording,
  type Workflows,
  withDefaults,
  workflowsUpTo,
} from './core/types/workflow.ts';
export { VERSION } from './core/version.ts';
export { formatClock, formatDue, formatDuration, formatMoment, shorten } from './core/wording/format.ts';
export { type Messages, messages, withCommonWording } from './core/wording/index.ts';
export { DOT, readingContext, when } from './core/wording/view-parts.ts';
