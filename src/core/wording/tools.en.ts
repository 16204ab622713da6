export const toolsEn = {
  listTitle: 'Tools',
  callTitle: 'Tool call',
  callStep: 'Call the tool',
  state: {
    ready: 'ready',
    connecting: 'connecting',
    down: 'down, restarting',
    paused: 'down, paused after repeated failures',
    disabled: 'disabled',
  },
  risk: { read: 'read', write: 'write', destructive: 'destructive' },
  waived: 'write, no approval',
  guardedRead: 'read, with approval',
  count: (tools: number): string => (tools === 1 ? '1 tool' : `${tools} tools`),
  hint: '/errand tools SERVER describes one server’s tools. “/errand tool SERVER.TOOL {json}” calls one.',
  listAttached: 'I am attaching the whole list as a file.',

  usage: 'Name a tool, as in “/errand tool todos.list {"limit": 5}”. /errand tools lists them.',
  unknownServer: (name: string, known: string): string => `There is no server “${name}”. The servers are ${known}.`,
  noneAllowed: (server: string): string => `You may not use any tool of ${server} here. An admin can change that.`,
  unknownTool: (server: string, tool: string): string =>
    `The server ${server} has no tool “${tool}”. /errand tools ${server} lists its tools.`,
  disabled: (server: string): string => `The server ${server} is disabled in the config file.`,
  badJson: (cause: string): string => `The arguments are not valid JSON: ${cause}`,
  notAnObject: 'The arguments must be a JSON object, such as {"name": "value"}.',
  inexactNumber: 'A number in the arguments is too large to send exactly. Put it in quotes.',

  outcome: {
    done: (tool: string): string => `Ran ${tool}`,
    assumed: (tool: string): string => `${tool} gave no answer. You said that it happened, so there is no result.`,
    skipped: (tool: string): string => `${tool} was skipped. It gave no answer, and may or may not have happened.`,
  },
  command: {
    exited: (tool: string, code: number): string => `${tool} failed with exit code ${code}.`,
    killed: (tool: string, signal: string): string => `${tool} was killed by ${signal}.`,
    timedOut: (tool: string, seconds: number): string => `${tool} ran past its limit of ${seconds} s, and was ended.`,
  },
  failedMidway: 'Failed, and may have changed something first:',
  notRepeated: (tool: string): string =>
    `${tool} gave no answer, and may have run. Only its server says that it is read-only, so I did not call it again.`,
  onlyUnvouchedReads: (tools: string): string =>
    `I called ${tools}, read-only by its server’s word alone, so I cannot rule out a change.`,
  stepFailed: (tools: string): string => `This step failed, because ${tools} did. The model says of it:`,
  rulesHold: (tool: string, rules: string): string =>
    `${tool} is on hold, because a rule in the config names no tool, and may be meant to guard it: ${rules}. Press Retry once an admin has corrected it.`,
  rulesAlert: (server: string, rules: string): string =>
    `Writes of the server ${server} are on hold, because these rules name none of its tools:\n${rules}\nCorrect or remove them in the config file. /errand tools ${server} lists its tools.`,
  arguments: 'Arguments',
  result: 'Result',
  noOutput: 'It returned nothing.',
  error: 'Error',
  attached: 'That is only a part. I am attaching the whole as a file.',
  mediaAttached: (attached: number, all: number): string => {
    if (attached < all) return `I am attaching ${attached} of its ${all} files.`;
    return all === 1 ? 'I am attaching its file.' : `I am attaching its ${all} files.`;
  },

  detailsTitle: 'Details',
  notYourCall: 'Only the person who asked for that task, or who was asked to approve it, can see its details.',
  callStatus: { running: 'no result yet', done: 'done', failed: 'failed', unknown: 'outcome unknown' },
  byAgent: (agent: string): string => `chosen by the agent ${agent}`,

  aliasHelp: 'Shortcuts to tools, as a message or after `/errand`:',
  fillStep: 'Read the arguments',
  fillIn: 'Fill in',
  run: 'Run',
  close: 'Close',
  aliasMissing: (pattern: string, names: string[]): string => `“${pattern}” still needs: ${names.join(', ')}.`,
  aliasWrong: (pattern: string, problem: string): string => `“${pattern}” cannot run with that. ${problem}`,
  aliasGone: (pattern: string): string => `“${pattern}” is no longer in the config file.`,
};
