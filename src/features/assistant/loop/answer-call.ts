import { z } from 'zod';
import {
  type AgentRuntime,
  type Checked,
  type Choice,
  fence,
  fillSkill,
  findSkill,
  type Message,
  Refusal,
  type RequestedCall,
  readSkillFile,
  type StepContext,
  shorten,
  skillsFor,
  skillText,
  toolAnswer,
  toolCalled,
  toolProblem,
  type View,
} from '../../../index.ts';
import { messages } from '../wording.ts';
import { CONTROLS, type Control, type ControlInput } from './controls.ts';
import { excerpt, nextFindingId, wholeText } from './findings.ts';
import type { Job, Work } from './job.ts';
import { makeRequestedCall, warnOfRepeat } from './use-tool.ts';
import { handoffsOpen, offeredTools, openWork, stepTools } from './work.ts';

const MAX_BUTTON_LABEL = 70;
const MAX_SKILL_FILE_LENGTH = 40_000;

interface Turn {
  agents: AgentRuntime;
  task: StepContext;
  job: Job;
  work: Work;
}

type Handlers = { [Name in Control]: (turn: Turn, input: ControlInput<Name>) => Promise<Checked<string>> };

const HANDLERS: Handlers = {
  async read_result({ agents, task, job }, { id, offset }) {
    const found = job.findings.find((finding) => finding.id === id);
    if (!found) return { problem: `The ids are: ${job.findings.map((finding) => finding.id).join(', ')}.` };
    return { value: fence(excerpt(id, await wholeText(agents.db, task.id, found), offset), { id }) };
  },

  async read_skill({ agents, work }, { name, file, inputs }) {
    const allowed = skillsFor(await agents.skills.current(), work.agent);
    const skill = findSkill(allowed, name);
    if (!skill) return { problem: `The skills are: ${allowed.map((other) => other.name).join(', ')}.` };
    if (!file) return { value: await skillText(skill, inputs ?? {}) };
    try {
      const { text } = fillSkill(skill, inputs ?? {}, await readSkillFile(skill, file));
      return { value: shorten(text, MAX_SKILL_FILE_LENGTH) };
    } catch (error) {
      if (error instanceof Refusal) return { problem: error.message };
      throw error;
    }
  },

  async hand_off({ agents, task, job, work }, { agent, note }) {
    const open = handoffsOpen(agents.named(work.agent, task.language), work);
    if (!open.includes(agent)) return { problem: `You can hand this step to: ${open.join(', ') || 'nobody'}.` };
    if (note)
      job.findings.push({ id: nextFindingId(job), title: `Note from ${work.agent}`, text: note, outside: false });
    job.work = await openWork(agents, task, job, agent, [...work.passedBy, work.agent]);
    return { value: 'Handed over.' };
  },

  async ask_person({ task, job }, { question, options }) {
    const t = messages(task.language).agents.question;
    const fields = [{ kind: 'text', name: 'answer', label: t.answer, multiline: true } as const];
    const form = { title: t.answer, submit: t.answer, close: messages(task.language).button.cancel, fields };
    const choices: Choice[] = [
      ...(options ?? []).map((option, index) => ({ value: String(index), label: shorten(option, MAX_BUTTON_LABEL) })),
      { value: 'form', label: t.answer, form },
    ];
    const view: View = {
      summary: question,
      parts: [
        { kind: 'markdown', text: question },
        { kind: 'note', text: t.hint },
      ],
    };
    const { choice, text, values } = await task.ask({ view, choices, acceptsText: true });
    const answer = String(values?.answer ?? options?.[Number(choice)] ?? text);
    job.findings.push({
      id: nextFindingId(job),
      title: `The person's answer to: ${question}`,
      text: answer,
      outside: false,
    });
    return { value: `The person answered: ${answer}` };
  },
};

/** Answers the first of the calls that the model's last turn left pending. */
export async function answerCall(agents: AgentRuntime, task: StepContext, job: Job, work: Work): Promise<void> {
  const call = work.pending.shift();
  if (call) work.messages.push(await answerTo({ agents, task, job, work }, call));
}

async function answerTo(turn: Turn, call: RequestedCall): Promise<Message> {
  const { agents, task, job, work } = turn;
  const tool = toolCalled(stepTools(agents, task, job, agents.named(work.agent, task.language)), call.name);
  if (tool) return makeRequestedCall(agents, task, job, work, tool, call);
  if (!Object.hasOwn(CONTROLS, call.name)) {
    const tools = (await offeredTools(agents, task, job, work)).map(({ name }) => name);
    return toolProblem(call, 'no_such_tool', `This step has no tool named ${call.name}.`, { tools });
  }
  const answer = await control(turn, call.name as Control, call.input);
  if ('problem' in answer) return toolProblem(call, 'bad_arguments', answer.problem);
  return warnOfRepeat(work, call, [call.name, call.input], answer.value) ?? toolAnswer(call, answer.value);
}

async function control<Name extends Control>(turn: Turn, name: Name, given: unknown): Promise<Checked<string>> {
  const input = CONTROLS[name].safeParse(given);
  if (!input.success) return { problem: z.prettifyError(input.error) };
  return HANDLERS[name](turn, input.data as ControlInput<Name>);
}
