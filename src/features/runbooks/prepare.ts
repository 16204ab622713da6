import { titleOfRun } from '../../../servers/runbooks/contract/runbook.ts';
import {
  type Button,
  type Db,
  type FormValues,
  fieldOf,
  findTask,
  isService,
  mayCall,
  OPEN_STATUSES,
  Refusal,
  type Services,
  type StepContext,
  shorten,
  textView,
  whyDenied,
} from '../../index.ts';
import { refuseIfFaulty } from './check.ts';
import { argumentProblem, callsIn, checkValues, type RunValues, schemasOf } from './params.ts';
import { type Planned, planRun } from './plan.ts';
import { messages } from './wording.ts';

export interface RunRequest {
  runbook: string;
  /** As they were typed or sent. */
  values?: FormValues;
  dryRun?: boolean;
  /** The event that starts it, in a line. */
  cause?: string;
}

type Needs = Pick<Services, 'db' | 'host' | 'config'>;

/** The runbook with every parameter checked; or what the person then filled in, to be checked in turn. */
export async function prepareRun(
  services: Needs,
  task: StepContext,
  request: RunRequest,
): Promise<Planned | { filled: FormValues }> {
  const { host, config } = services;
  const t = messages(task.language).runbooks;
  const { all } = config().runbooks;
  const runbook = all.find(({ name }) => name.toLowerCase() === request.runbook.toLowerCase());
  if (!runbook)
    throw new Refusal(
      t.noSuch(
        shorten(request.runbook, 60),
        all.map(({ name }) => name),
      ),
    );
  const given = request.values ?? {};
  const stray = Object.keys(given).find((name) => !Object.hasOwn(runbook.params, name));
  if (stray !== undefined)
    throw new Refusal(t.noSuchParam(runbook.name, shorten(stray, 60), Object.keys(runbook.params)));
  const retitle = (values: RunValues): void => task.retitle(titleOfRun(runbook, values).replace(/\{[^{}\s]+\}/g, '…'));
  retitle({});

  // An outside server may have changed its tools since the config was read.
  for (const name of new Set(callsIn(runbook).map(({ call }) => call.tool))) {
    await task.signIn(name);
    await task.waitFor(host.find(name));
  }
  refuseIfFaulty(runbook, (name) => host.known(name));

  const schemas = schemasOf(runbook, (name) => host.known(name));
  const { values, missing, problems } = checkValues(schemas, given, t);
  retitle(values);
  const planned = { runbook, values, cause: request.cause };
  if (missing.length === 0 && problems.length === 0) problems.push(...problemsOfCalls(services, task, planned));
  if (missing.length === 0 && problems.length === 0) return planned;

  const text = [...problems, ...(missing.length > 0 ? [t.missing(missing)] : [])].join('\n');
  if (isService(task.person.id) || Object.keys(schemas).length === 0)
    throw new Refusal([t.notStarted(runbook.name), text, request.cause].filter(Boolean).join('\n'));
  const fields = Object.entries(schemas).map(([name, schema]) =>
    fieldOf(name, schema, true, Object.hasOwn(values, name) ? given[name] : undefined),
  );
  const form = { title: runbook.name, submit: t.goOn, close: messages(task.language).button.back, fields };
  const answer = await task.ask({
    view: textView(text),
    choices: [{ value: 'fill', label: t.fillIn, style: 'primary', form }],
  });
  return { filled: answer.values ?? given };
}

/** Before any of it runs, so that it does not stop half done for what could be known now. */
function problemsOfCalls(services: Needs, task: StepContext, planned: Planned): string[] {
  const t = messages(task.language).runbooks;
  const problems = planRun(services, planned, task.language).calls.flatMap(({ tool: name, args, open = [] }) => {
    const tool = services.host.known(name);
    if (!tool) return [];
    if (!mayCall(task.person, tool)) {
      task.trace({ kind: 'request', name: 'role', outcome: 'refuse', detail: { subject: name } });
      throw new Refusal(whyDenied(task, 'tools', name, tool.personal));
    }
    const known = Object.entries(args).filter(([argument]) => !open.includes(argument));
    const found =
      open.length === 0
        ? [tool.check(tool.takesConfirm ? { ...args, confirm: true } : args)]
        : known.map(([argument, value]) => argumentProblem(tool, argument, value));
    return found.flatMap((problem) => (problem ? t.toolRefuses(name, problem) : []));
  });
  return [...new Set(problems)];
}

/** Two colleagues who press an alert's button, or one who presses it twice, mean one run. */
export async function refuseTwin(db: Db, task: StepContext, { runbook, values }: RunRequest): Promise<void> {
  if (task.origin.via !== 'click' || !task.origin.ts) return;
  const twin = await findTask(db, {
    workspace: task.person.workspace,
    statuses: OPEN_STATUSES,
    before: task.id,
    requestHas: {
      origin: { channel: task.origin.channel, ts: task.origin.ts },
      body: { workflow: RUN_WORKFLOW, input: { runbook, values } },
    },
  });
  if (twin) throw new Refusal(messages(task.language).runbooks.underWay(`<@${twin.person}>`));
}

export const RUN_WORKFLOW = 'runbook.run';

/** The run has a card of its own, and the message with the button stays as it is. */
export function runbookButton(label: string, request: RunRequest): Button {
  return { label, action: { kind: 'run', name: RUN_WORKFLOW, input: { ...request }, apart: true } };
}
