export const runbooksEn = {
  title: 'Runbook',
  listTitle: 'Runbooks',
  help: '• `/errand runbooks` lists the team’s runbooks. Add `--dry-run` to see what one would do.',
  none: 'There are no runbooks yet. Whoever runs Errand can add them under "runbooks" in the config.',
  usage:
    'Say a runbook’s words, or write /errand runbook NAME name=value. Add --dry-run to see its steps and run nothing.',
  say: (patterns: string) => `Say: ${patterns}`,
  steps: (count: number) => (count === 1 ? '1 step' : `${count} steps`),
  start: 'Start',
  noSuch: (name: string, names: string[]) =>
    `There is no runbook “${name}”. ${names.length > 0 ? `There are: ${names.join(', ')}.` : 'None is set up.'}`,
  noSuchParam: (runbook: string, name: string, names: string[]) =>
    `${runbook} has no parameter “${name}”. It has: ${names.join(', ') || 'none'}.`,
  missing: (names: string[]) => `It still needs: ${names.join(', ')}.`,
  badValue: (name: string, value: string, must: string) => `${name} cannot be “${value}”: it ${must}.`,
  must: {
    oneOf: (choices: string[]) => `must be one of ${choices.join(', ')}`,
    boolean: 'must be yes or no',
    integer: 'must be a whole number',
    number: 'must be a number',
    atLeast: (least: number) => `must be at least ${least}`,
    atMost: (most: number) => `must be at most ${most}`,
    oneLine: (length: number) => `must be one line of plain text, of at most ${length} characters`,
    match: (pattern: string) => `must match ${pattern}`,
  },
  toolRefuses: (tool: string, problem: string) => `${tool} would refuse that: ${problem}`,
  notStarted: (runbook: string) => `The runbook ${runbook} was not started.`,
  approverIsGone: (step: string) =>
    `Someone who approved this run no longer may, so it needs approval again to go on from “${step}”.`,
  fillIn: 'Fill in',
  goOn: 'Continue',
  underWay: (person: string) => `${person} has started that already, so I did not start it again.`,
  prepare: 'Read the request',
  approval: 'Approval',
  approve: (title: string) => `${title}?`,
  dryRun: (title: string) => `Dry run of ${title}. Nothing was run.`,
  wouldNeed: (rule: string) => `It would need approval from ${rule}.`,
  needsNoApproval: 'It would need no approval.',
  plan: {
    call: (tool: string, args: string) => (args ? `${tool} with ${args}.` : `${tool}.`),
    undo: (call: string) => `Undo: ${call}`,
    retries: (attempts: number, pause: string) => `Up to ${attempts} tries, ${pause} apart.`,
    ownRule: (steps: string[], rule: string) =>
      `${steps.join(', ')} ${steps.length === 1 ? 'needs' : 'need'} approval from ${rule}.`,
    wait: (time: string) => `wait ${time}.`,
    ask: (question: string, choices: string[]) =>
      `ask “${question}”${choices.length > 0 ? ` (${choices.join(' / ')})` : ''}.`,
    approve: (question: string, rule: string) => `ask “${question}”, for approval from ${rule}.`,
    stop: (why: string) => `stop, saying “${why}”.`,
    resultOf: (field: string, step: string) => `‹${field} of ${step}›`,
    onlyIf: (value: string, test: string) => `Only if ${value} ${test}.`,
    test: {
      is: (value: string) => `is ${value}`,
      not: (value: string) => `is not ${value}`,
      above: (value: string) => `is above ${value}`,
      below: (value: string) => `is below ${value}`,
      contains: (value: string) => `contains ${value}`,
    },
    leftOut: (names: string[]) => `Left out by their conditions: ${names.join(', ')}.`,
    lock: (key: string) => `It holds the lock ${key}.`,
    duringFreeze: 'It runs even during a freeze.',
    rule: (count: number, by: string[] | undefined, secondPerson: boolean): string => {
      if (!by && count === 1) return secondPerson ? 'a second person' : 'the requester';
      const who = !by ? `${count} people` : count === 1 ? by.join(' or ') : `${count} of ${by.join(', ')}`;
      return secondPerson ? `${who}, other than the requester` : who;
    },
  },
  noResult: (name: string) => `This step needs ${name}, which no earlier step gave.`,
  resultTooLong: (name: string, limit: number) => `${name} is over ${limit} characters, which is too long to pass on.`,
  done: (title: string) => `${title}: done.`,
  doneBut: (title: string, skipped: string[]) =>
    `${title}: ended, but nobody knows whether these happened: ${skipped.join(', ')}.`,
  approvedBy: (people: string[]) => `Approved by ${people.join(', ')}.`,
  rollBack: 'Roll back',
  skipUndo: 'Skip this undo',
  undoOf: (step: string) => `Undo ${step}`,
  rolledBack: (title: string) => `${title}: rolled back.`,
  partlyRolledBack: (title: string) => `${title}: only partly rolled back.`,
  undone: (names: string[]) => `Undone: ${names.join(', ')}.`,
  notUndone: (names: string[]) => `Not known to be undone: ${names.join(', ')}.`,
  hasNoUndo: (names: string[]) => `Left as it is, with no undo: ${names.join(', ')}.`,
  unfinished: (names: string[]) =>
    `Did not finish, so was not undone, and may have changed something: ${names.join(', ')}.`,
};
