import { figure } from '../../lib/text/numbers.ts';
import { accessEn } from './access.en.ts';
import { agentsEn } from './agents.en.ts';
import { followUpsEn } from './follow-ups.en.ts';
import { guardrailsEn } from './guardrails.en.ts';
import { operationsEn } from './operations.en.ts';
import { skillsEn } from './skills.en.ts';
import { toolsEn } from './tools.en.ts';

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

export const en = {
  date: {
    weekdays: WEEKDAYS,
    day: (date: { weekday: number; month: number; day: number; year: number | null }) =>
      `${WEEKDAYS[date.weekday - 1]}, ${MONTHS[date.month - 1]} ${date.day}${date.year ? `, ${date.year}` : ''}`,
  },

  agents: agentsEn,
  followUps: followUpsEn,
  guardrails: guardrailsEn,
  access: accessEn,
  operations: operationsEn,
  skills: skillsEn,
  tools: toolsEn,

  button: {
    accept: 'Accept',
    decline: 'Decline',
    approve: 'Approve',
    reject: 'Reject',
    delete: 'Delete',
    cancel: 'Cancel',
    edit: 'Edit',
    retry: 'Retry',
    itHappened: 'It happened',
    skip: 'Skip',
    undo: 'Undo',
    stop: 'Stop',
    resume: 'Resume',
    back: 'Back',
    takeOver: 'Take over',
    previous: 'Previous',
    next: 'Next',
    save: 'Save',
    send: 'Send',
    answer: 'Answer',
    details: 'Details',
  },

  task: {
    untitled: 'Your request',
    working: 'Working…',
    waitingForApprover: 'Waiting for an approver.',
    waitingForAnswer: 'Waiting for your answer.',
    whereAsked: 'The question is in this thread, or in our DM if it is private.',
    waitingUntil: (when: string) => `Waiting until ${when}.`,
    triesAgain: (tried: number, attempts: number, when: string | null) =>
      `Try ${tried} of ${attempts} failed. Trying again ${when ? `at ${when}` : 'shortly'}.`,
    waitingForLock: (key: string) => `Waiting for another call to release ${key}.`,
    seeDirect: 'I have answered in our DM.',
    goesOnDirect: 'That needs your own data, so I will answer in our DM.',
    askedDirect: 'I have a question about that. It is in the Messages tab.',
    finished: (title: string) => `${title}: finished.`,
    failed: (title: string) => `${title}: failed.`,
    cancelled: (title: string) => `${title}: cancelled.`,
    expired: (title: string) => `${title}: expired, because nobody answered in time. Ask again if you still want it.`,
    cutShort: 'This answer was cut short.',
    nothingChanged: 'Nothing was changed.',
    alreadyDone: 'Already done:',
    notDone: 'Not done:',
    maybeDone: 'Started, and may have happened:',
    timedOut: (seconds: number) => `The step did not finish within ${seconds} s.`,
    endless: (steps: number) => `The task was stopped after ${figure(steps)} steps.`,
    tooManyRecoveries: (times: number) => `This step was interrupted ${times} times, so I stopped trying.`,
    upgraded: (title: string) =>
      `${title}: failed, because an upgrade changed its steps while it was under way. Ask again.`,
    noSuchWorkflow: (name: string) => `The workflow "${name}" is not installed any more, so this cannot go on.`,
    badInput: (problem: string) => `I cannot start that: ${problem}`,
    hookFailed: (hook: string, cause: string) => `The check "${hook}" could not run, so I stopped: ${cause}`,
    adminAlert: (hook: string, cause: string, task: string) =>
      `The system hook "${hook}" failed, and the action that it guards was stopped. Cause: ${cause} (task ${task})`,
    status: {
      queued: 'queued',
      running: 'running',
      waiting: 'waiting',
      done: 'done',
      declined: 'not done',
      failed: 'failed',
      cancelled: 'cancelled',
      expired: 'expired',
    },
  },

  ask: {
    runTool: (tool: string) => `Run ${tool} with these arguments?`,
    stale: (write: string) => `This task was interrupted over an hour ago. Should it still go on to: ${write}?`,
    unknownOutcome: (write: string) => `I cannot tell whether this happened: ${write}. Please check, and tell me.`,
    leftOut: (names: string[]) => `Left out: ${names.join('; ')}`,
    /** The button that opens a form is no answer itself. */
    answered: (choice: string) => (choice === 'Answer' ? 'Answered' : `Answered: ${choice}`),
    expired: 'This expired with no answer.',
    withdrawn: 'This no longer applies.',
    fromTool: (tool: string, message: string) => `${tool} asks: ${message}`,
    forApprover: (requester: string, title: string) => `${requester} needs your approval: ${title}`,
    sentTo: (people: string[]) => `Waiting for approval from ${people.join(', ')}.`,
    more: (count: number) => `${count} more`,
    anyoneHere: 'anyone in this channel',
    approvedSoFar: (people: string[], count: number) =>
      `Approved by ${people.join(', ')} (${people.length} of ${count}).`,
    stillNeeds: (count: number, people: string[]) =>
      `Waiting for ${count} ${count === 1 ? 'approval' : 'approvals'} from ${people.join(', ')}.`,
    nobodyLeft: 'It needs more approvals, and nobody else can give one now.',
    reason: 'Reason',
    reasonHint: 'The requester is told, and it goes into the audit log.',
    rejectedBy: (person: string, reason: string) => `Rejected by ${person}${reason ? `: ${reason}` : '.'}`,
    tooFewApprovers: (what: string, needed: number, found: number, groups: string[]) =>
      `${what} needs approval from ${needed === 1 ? '1 person' : `${needed} people`}, and I found ${found} to ask.${groups.length > 0 ? ` Check who is in ${groups.join(', ')}, besides the requester.${groups.some((name) => name.startsWith('S')) ? ' A user group counts as empty while Slack is too busy to list it, or the app lacks the scope usergroups:read.' : ''}` : ' An admin can name approvers in the config.'}`,
    nudge: (requester: string, title: string) => `${requester} is still waiting for your decision: ${title}`,
    noSecondPerson: (tool: string) =>
      `${tool} needs a second person’s approval, and there is nobody else to ask. An admin can name approvers in the config.`,
  },

  /** What may be typed in place of pressing a question's button, in lower case. */
  typed: {
    yes: ['yes', 'y', 'yes please', 'yep', 'ok', 'okay', 'sure', 'add it'],
    no: ['no', 'n', 'no thanks', 'cancel', 'never mind', 'nevermind'],
    one: ['this one', 'just this one', 'only this one', 'this one only', 'this time', 'just this time', 'this'],
    all: ['all', 'all of them', 'every one', 'the series', 'the whole series'],
  },

  locks: {
    heldByPerson: (key: string, person: string, until: string | null, reason: string) =>
      `${key} is locked by ${person}${until ? ` until ${until}` : ''}${reason ? `: ${reason.replace(/[.。]$/, '')}` : ''}.`,
    heldByTask: (key: string, person: string, title: string | null) =>
      `${key} is held by ${person}, for ${title ? `“${title}”` : 'a task of theirs'}.`,
    waiting: (held: string) => `Waiting for a lock. ${held}`,
    retryLater: 'Press Retry once it is unlocked.',
  },
  click: {
    gone: 'That button no longer works. Nothing was changed.',
    not_yours: 'Only the person who asked can use that button. Nothing was changed.',
    not_approver:
      'Only its approvers can decide that, and where it needs a second person, not its requester. Nothing was changed.',
    already: 'That has already been dealt with.',
    expired: 'That request has expired. Nothing was changed; ask again if you still want it.',
    approved: 'You have approved that already. It needs someone else too.',
    too_late:
      'It was approved before your rejection arrived, so that did not stop it. See its thread for what was done.',
    running: 'It is running. You can take it over when it waits or fails.',
    notSaved: 'Nothing was saved: I could not reach my database or Slack. Please try again in a moment.',
    notConfirmed: 'I cannot tell whether that was saved. If nothing follows, please try again.',
  },

  reply: {
    title: 'Reply',
    thanks: 'You’re welcome.',
    unknown: 'I did not understand that, so nothing was changed. Say “remind me to …”, or see /errand help.',
    unknownName: (name: string) =>
      `I do not know who or where ${name} is. Pick the name from Slack’s list as you type it.`,
    unknownCommand: (name: string) => `There is no command “${name}”. /errand help lists what I can do.`,
    tooLong: (limit: number) =>
      `That is over the limit of ${figure(limit)} characters, so nothing was done. Send a shorter message.`,
    tooMany: (limit: number) =>
      `That is over the limit of ${limit} requests a minute, so this one was not done. Wait a minute and send it again.`,
    stillWaiting: 'I am still waiting for your answer. Press one of the buttons above.',
    editWhileWaiting:
      'My work on this message has not finished, so I left the edit alone. Edit it again once it has, or send a new message.',
    editTooLate: {
      unchanged: 'I had already acted on this message, so your edit changed nothing.',
      pressFirst: (button: string) => `To correct it, press “${button}”, then send the new wording as a new message.`,
      undoFirst: 'To correct it, press Undo on my answer, then send the new wording as a new message.',
      sendAnew: 'What was done stands. To have the new wording carried out, send it as a new message.',
    },
    help: 'Write to me as you would to a colleague, in English or Chinese:',
    helpByTopic: 'Here is what you can ask of me.',
    helpStart: 'Back',
    helpTopics: {
      todos: 'To-dos',
      routines: 'Routines',
      team: 'Team',
      tools: 'Tools',
      documents: 'Reports',
      extensions: 'Extensions',
      account: 'Account',
      admin: 'Admin',
    },
  },

  step: {
    understand: 'Understand',
    check: 'Check',
    find: 'Find',
    update: 'Update',
    delete: 'Delete',
    read: 'Read',
    send: 'Send',
    ask: 'Ask',
  },
};
