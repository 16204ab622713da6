import {
  type Choice,
  isService,
  mayHaveChanged,
  type RequestedCall,
  type StepContext,
  shorten,
  toolAnswer,
  toolProblem,
  type View,
} from '../../../index.ts';
import { AGENT_WORKFLOW, type Assignment } from '../assignment.ts';
import { messages } from '../wording.ts';
import { type ControlInput, readControl } from './controls.ts';
import { openConversation } from './conversation.ts';
import { nextFindingId } from './findings.ts';
import type { Conversation, Running } from './job.ts';
import { handoffsOpen } from './offered-tools.ts';
import { warnOfRepeat } from './repeats.ts';

const MAX_BUTTON_LABEL = 70;

/** The controls that wait for a person or another agent, or that end the task here. */
export async function answerControl(
  run: Running,
  work: Conversation,
  call: RequestedCall,
): Promise<{ done: string } | undefined> {
  const { task, job } = run;
  const refuse = (problem: string): undefined => void work.messages.push(toolProblem(call, 'bad_arguments', problem));

  if (call.name === 'ask_person') {
    const input = readControl('ask_person', call.input);
    if ('problem' in input) return refuse(input.problem);
    const answer = await askPerson(task, input.value);
    job.findings.push({
      id: nextFindingId(job),
      title: `The person's answer to: ${input.value.question}`,
      text: answer,
      outside: false,
    });
    return void work.messages.push(
      warnOfRepeat(work, call, call.input, answer) ?? toolAnswer(call, `The person answered: ${answer}`),
    );
  }

  if (call.name === 'hand_off') {
    const input = readControl('hand_off', call.input);
    if ('problem' in input) return refuse(input.problem);
    const { agent, task: brief, final } = input.value;
    const open = handoffsOpen(run, work).map(({ name }) => name);
    if (!open.includes(agent)) return refuse(`You can hand work to: ${open.join(', ') || 'nobody'}.`);
    // Calls that are still pending need this conversation to go on.
    const isFinal = final && work.pending.length === 0;
    job.work = await openConversation(run, agent, { work, call, final: isFinal }, brief);
    // The planner gets no turn in which to move on, so the rest of its plan is the other agent's one step.
    const [, ...rest] = job.outline ?? [];
    if (isFinal && rest.length > 0) job.outline = [rest.join('  ·  ')];
    return undefined;
  }

  if (call.name !== 'move_to_dm' || !task.inChannel || isService(task.person.id))
    return refuse('That cannot be used here.');
  if (task.effects().some(mayHaveChanged))
    return refuse('This task has made changes here, so it cannot be moved. Say what is left to ask in a DM.');
  const { text, agent, skills, files } = job.assignment;
  task.start(task.person.id, AGENT_WORKFLOW, { text, agent, skills, files, from: task.origin } satisfies Assignment);
  return { done: messages(task.language).task.goesOnDirect };
}

async function askPerson(task: StepContext, { question, options = [] }: ControlInput<'ask_person'>): Promise<string> {
  const { agents, button } = messages(task.language);
  const t = agents.question;
  const fields = [{ kind: 'text', name: 'answer', label: t.answer, multiline: true } as const];
  const choices: Choice[] = [
    ...options.map((option, index) => ({ value: String(index), label: shorten(option, MAX_BUTTON_LABEL) })),
    { value: 'form', label: t.answer, form: { title: t.answer, submit: t.answer, close: button.cancel, fields } },
  ];
  const view: View = {
    summary: question,
    parts: [
      { kind: 'markdown', text: question },
      { kind: 'note', text: t.hint },
    ],
  };
  const { choice, text, values } = await task.ask({ view, choices, acceptsText: true });
  return String(values?.answer ?? options[Number(choice)] ?? text);
}
