import { MAX_MESSAGE_LENGTH, type Reader, Refusal, type Workflows } from '../../index.ts';
import { escapeSlackText } from '../../lib/text/slack-wire.ts';
import { AGENT_WORKFLOW } from '../assistant/assignment.ts';
import { readAsking } from '../todos/asking.ts';
import { readRest, skimMessage, skimTodoCommand } from '../todos/language/index.ts';
import type { Meaning } from '../todos/language/reading.ts';
import { asTyped, readArguments } from '../tools/arguments.ts';
import type { PastTask } from './store.ts';
import { type Binding, Substitution } from './substitute.ts';
import type { Recipe } from './template.ts';
import { messages } from './wording.ts';

type Viewer = Pick<Reader, 'person' | 'now' | 'language' | 'workflows'>;

const TOOL_CALL = /^`?(?<tool>[^\s{`]+)(?:`(?=\s|$))?(?<json>[\s\S]*)$/;

export function recipeOf(
  { request, decision, checkpoint, workflowVersion }: PastTask,
  workflows: Workflows,
): Recipe | null {
  const { body } = request;
  if (!decision?.workflow || !('text' in body)) return null;
  const replay = checkpoint?.result?.replay;
  const { workflow, input } = replay ?? { workflow: decision.workflow, input: decision.input };
  // In a DM the planner is given the person's private facts, and a step may quote one.
  const isPrivatePlan = workflow === AGENT_WORKFLOW && request.origin.direct;
  return {
    workflow,
    version: (replay ? workflows.get(workflow)?.version : workflowVersion) ?? 0,
    input,
    words: { command: body.kind === 'command' ? body.command : 'errand', text: body.text },
    audience: isPrivatePlan ? 'private' : decision.audience,
  };
}

/** The input of a rerun, and the parameters that found a place in it. Throws a `Refusal` if there can be none. */
export async function fill(
  viewer: Viewer,
  recipe: Recipe,
  bindings: Binding[],
): Promise<{ input: unknown; used: Set<string> }> {
  const t = messages(viewer.language).templates;
  const substitution = new Substitution(bindings, messages(viewer.language).reply.tooLong(MAX_MESSAGE_LENGTH));
  const isTodo = recipe.workflow.startsWith('todo.');
  if (!isTodo && viewer.workflows.get(recipe.workflow)?.version !== recipe.version) throw new Refusal(t.outdated);
  const input = isTodo
    ? await readAgain(viewer, recipe, substitution)
    : recipe.workflow === 'tool'
      ? fillToolCall(viewer, recipe.input as { text: string }, substitution)
      : substitution.inData(recipe.input);
  for (const [name, kind] of substitution.misfits) throw new Refusal(t.misfit[kind](name));
  return { input, used: substitution.used };
}

/** Values go into the parsed arguments, so a quote in one is only a quote. */
function fillToolCall({ language }: Viewer, { text }: { text: string }, substitution: Substitution): unknown {
  const { tool, json = '' } = TOOL_CALL.exec(asTyped(text).replace(/^`([^`]+)`$/, '$1'))?.groups ?? {};
  const args = substitution.inData(readArguments(json, language), true);
  return { text: `${tool} ${escapeSlackText(JSON.stringify(args))}` };
}

/** A to-do's input holds resolved dates, so its words are read afresh: "tomorrow" counts from the rerun. */
async function readAgain(
  { person, now, language }: Viewer,
  { workflow, input, words }: Recipe,
  substitution: Substitution,
): Promise<unknown> {
  const skim = words.command === 'todo' ? skimTodoCommand : skimMessage;
  const context = { now, zone: person.zone, locale: person.locale ?? undefined };
  const text = substitution.inText(words.text, escapeSlackText);
  const asked = workflow === 'todo.offer' ? readAsking(text, context) : null;
  const { meaning } = await readRest(asked ? skimMessage(asked.asReminder, context) : skim(text, context));
  const saved = input as { list?: string | null };
  if (meaning.intent !== (workflow === 'todo.offer' ? 'todo.add' : workflow) || leansOnItsThread(meaning)) {
    throw new Refusal(messages(language).templates.readsDifferently);
  }
  // Whose list it is, and who is told, stay as they were saved.
  if (meaning.intent === 'todo.add') return { ...saved, drafts: meaning.drafts };
  const { intent: _intent, ...details } = meaning;
  return { ...details, list: saved.list ?? null };
}

function leansOnItsThread(meaning: Meaning): boolean {
  if (meaning.intent === 'todo.add') return meaning.aboutThis;
  if (meaning.intent === 'todo.undo' || meaning.intent === 'todo.import') return true;
  return 'selection' in meaning && meaning.selection.kind === 'context';
}
