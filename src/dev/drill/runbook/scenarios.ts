import type { Config } from '../../../core/config/config-file.ts';
import { ruleFor, type ToolRules } from '../../../core/tools/rules.ts';
import {
  type Runbook,
  type RunbookCall,
  type RunbookParam,
  type RunbookStep,
  resultNamed,
} from '../../../features/runbooks/definition.ts';
import type { RunValues } from '../../../features/runbooks/params.ts';
import { messages } from '../../../features/runbooks/wording.ts';
import { SetupError } from '../../../lib/errors.ts';
import { checkConfig } from '../../../wiring/config.ts';
import type { Scenario } from '../scenario.ts';
import { courseOf } from './course.ts';
import { type Path, pathsThrough } from './paths.ts';
import { namesRead } from './results.ts';
import { ADMIN, knownGroups, Team, withKnownGroups } from './team.ts';
import { describeTools, standInName, standInsFor, type Tools } from './tools.ts';
import { chooseParams, type Subject } from './values.ts';

/** A parameter that the drill adds, for the word that belongs to one run. */
const RUN = 'drill_run';
const MAX_WAIT_SECONDS = 1;
const MAX_ATTEMPTS = 3;
const t = messages('en').runbooks;

export interface RunbookDrill {
  /** One for each way through the runbook. */
  scenarios: Scenario[];
  values: RunValues;
  leftOut: string[];
}

/** `given` holds parameters, and results such as `steps.build.json.version`, as they were typed. */
export async function runbookDrill(config: Config, name: string, given: Record<string, string>): Promise<RunbookDrill> {
  const { all } = config.runbooks;
  const written = all.find((one) => one.name.toLowerCase() === name.toLowerCase());
  if (!written) throw new SetupError(t.noSuch(name, [...all.map((one) => one.name)]));
  const tools = await describeTools(written, config);
  const subject = { runbook: playable(written), tools, rules: approvalRules(tools, config.tools) };
  const [params, results] = splitValues(subject.runbook, given);
  const values = chooseParams(subject, params);
  const team = new Team();
  const course = courseOf(subject, { ...values, ...results }, team);
  const shared = {
    config: configFor(subject, values, team),
    standIns: standInsFor(tools),
    ...{ zone: 'America/New_York', locale: 'en-US', writes: [], receipts: [], model: [] },
  };
  const scenarios = pathsThrough(course).map(
    (path): Scenario => ({
      ...shared,
      name: `${written.name}/${path.name}`,
      script: scriptOf(written, path),
      runbook: { calls: path.calls, questions: course.questions, team },
    }),
  );
  return { scenarios, values, leftOut: course.leftOut };
}

function splitValues(runbook: Runbook, given: Record<string, string>): [Record<string, string>, RunValues] {
  const known = runbook.steps.flatMap((step) => [
    ...namesRead(runbook, step),
    ...('ask' in step ? [`steps.${step.id}.answer`] : []),
  ]);
  const { params = [], results = [] } = Object.groupBy(Object.entries(given), ([key]) =>
    resultNamed(key) ? 'results' : 'params',
  );
  const [stray] = results.find(([key]) => !known.includes(key)) ?? [];
  if (stray) {
    throw new SetupError(`No step reads ${stray}. The steps read: ${[...new Set(known)].join(', ') || 'nothing'}.`);
  }
  const typed = results.map(([key, value]) => [
    key,
    /^(?:0|-?[1-9]\d{0,14}|true|false)$/.test(value) ? JSON.parse(value) : value,
  ]);
  return [Object.fromEntries(params), Object.fromEntries(typed)];
}

/** With short waits, few tries, groups that the drill can fill, and names by which a card's steps can be told apart. */
function playable(runbook: Runbook): Runbook {
  const quick = <Call extends RunbookCall>(call: Call): Call => ({
    ...call,
    retry: call.retry && { attempts: Math.min(call.retry.attempts, MAX_ATTEMPTS), seconds: 0 },
  });
  const steps = runbook.steps.map((written, index): RunbookStep => {
    const isTaken = runbook.steps.slice(0, index).some(({ name }) => name === written.name);
    const step = { ...written, name: isTaken ? `${written.name} (${index + 1})` : written.name };
    if ('wait' in step) return { ...step, wait: Math.min(step.wait, MAX_WAIT_SECONDS) };
    if ('approve' in step) return withKnownGroups(step);
    return 'tool' in step ? { ...quick(step), undo: step.undo && quick(step.undo) } : step;
  });
  return { ...runbook, steps, approvals: runbook.approvals.map(withKnownGroups) };
}

/** By each tool's own name. A tool's lock would make the runs queue, and its expiry would lapse when the clock jumps. */
function approvalRules(tools: Tools, rules: ToolRules): ToolRules {
  const entries = [...tools.keys()].map((name) => {
    const { waive, secondPerson, approvers, approvals } = ruleFor(name, rules);
    const named = { approvers: approvers && knownGroups(approvers), approvals: approvals?.map(withKnownGroups) };
    return [name, { waive, secondPerson, ...named }];
  });
  return Object.fromEntries(entries);
}

/** Built up from the defaults, so that the bot never learns of the user's commands, servers, webhooks or extensions. */
function configFor({ runbook, tools, rules }: Subject, values: RunValues, team: Team): Config {
  const names = new Map([...tools].map(([name, tool]) => [name, standInName(tool)]));
  const renamed = <Call extends RunbookCall>(call: Call): Call => ({ ...call, tool: names.get(call.tool) ?? '' });
  // As defaults, the values need no quoting to get through a message.
  const params = Object.entries(runbook.params).map(([name, param]) => [
    name,
    { ...param, default: values[name] as RunbookParam['default'] },
  ]);
  const copy: Runbook = {
    ...runbook,
    patterns: [],
    params: { ...Object.fromEntries(params), [RUN]: {} },
    title: `{${RUN}} ${runbook.title}`,
    // Runs are held at their points side by side, so each has a key of its own.
    lock: runbook.lock && `${runbook.lock} {${RUN}}`,
    steps: runbook.steps.map((step) =>
      'tool' in step ? { ...renamed(step), undo: step.undo && renamed(step.undo) } : step,
    ),
  };
  const access = { roles: { approver: { people: team.approvers } } };
  return {
    // The same few approvers answer for every run.
    ...checkConfig({ admins: [ADMIN], access, requestsPerMinute: 10_000 }, 'errand.yaml'),
    runbooks: { all: [copy], paths: [] },
    tools: Object.fromEntries(Object.entries(rules).map(([name, rule]) => [names.get(name), rule])),
  };
}

function scriptOf({ name }: Runbook, { ending }: Path): Scenario['script'] {
  return [
    { say: `runbook ${name} ${RUN}={id}`, times: 1 },
    // The end of a roll-back shows on the card, and in a new message.
    { see: `^${t[ending]('{id} [^\\n]*')}`, times: ending === 'done' ? 1 : 2 },
  ];
}
