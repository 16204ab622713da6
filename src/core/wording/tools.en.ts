export const toolsEn = {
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
  rulesHold: (tool: string, rules: string): string =>
    `${tool} is on hold, because a rule in the config names no tool, and may be meant to guard it: ${rules}. Press Retry once an admin has corrected it.`,
  rulesAlert: (server: string, rules: string): string =>
    `Writes of the server ${server} are on hold, because these rules name none of its tools:\n${rules}\nCorrect or remove them in the config file. /errand tools ${server} lists its tools.`,
  signIn: {
    button: 'Sign in',
    ask: (server: string): string =>
      `${server} needs you to sign in as yourself. Press Sign in, and I will DM you a link. This task goes on once you have.`,
    link: (server: string): string => `Sign in to ${server}`,
    terms: (minutes: number): string =>
      `The link works once, for ${minutes} minutes. Keep it to yourself: I will act for you as whoever signs in there.`,
    done: 'Signed in',
    otherKey: (server: string): string =>
      `I cannot read your earlier login to ${server}, because my encryption key has changed. An admin can put the old key back.`,
    completed: (server: string): string =>
      `Your sign-in link for ${server} has been used, and I now act for you with that account. If that was not you: /errand tools ${server} signout`,
    needed: (server: string): string =>
      `You are not signed in to ${server}. To sign in: /errand tools ${server} signin`,
    confirm: (server: string, name: string): string =>
      `Errand will use your account at ${server} whenever ${name} asks it to in Slack. If that is not you, close this page.`,
    proceed: 'Continue',
    finished: (server: string): string => `You are signed in to ${server}. You can go back to Slack.`,
    spent: 'This link has been used, has expired, or was opened in another browser. Press Sign in again in Slack.',
    failed: (cause: string): string => `The sign-in failed: ${cause}. Press Sign in again in Slack.`,
  },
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

  gaps: {
    empty: (tool: string) => `A result of ${tool} was empty.`,
    incomplete: (tool: string, why: string) => `A result of ${tool} was incomplete: ${why}`,
    pages: (pages: number) => `it has ${pages} pages, and each call reads one.`,
    more: 'more follows on another page.',
    truncated: 'part of it was left out.',
    skipped: (count: number) => `${count} ${count === 1 ? 'item' : 'items'} could not be read.`,
  },
};
