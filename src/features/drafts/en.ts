import { DRAFT_PROBLEMS } from '../../../servers/drafts/contract/tools.ts';

export const draftsEn = {
  help: [
    '• weekly report: a draft from what you finished this week, to edit and publish',
    '• /errand drafts: your drafts, to open, export, roll back or withdraw',
  ],
  title: {
    list: 'Drafts',
    open: 'Review a draft',
    edit: 'Edit a draft',
    regenerate: 'Regenerate a draft',
    rollBack: 'Roll a draft back',
    confirm: 'Confirm figures',
    diff: "Show a draft's changes",
    history: "Show a draft's versions",
    export: 'Export a draft',
    withdraw: 'Withdraw a publication',
  },
  step: {
    save: 'Save draft',
    open: 'Open draft',
    review: 'Wait for review',
    approved: 'Approved',
    publish: 'Publish',
    published: 'Published',
    archived: 'Archived',
    revise: 'Make the change',
    withdraw: 'Withdraw',
  },
  button: {
    publish: 'Publish',
    editPage: (page: number, pages: number) => `Edit part ${page} of ${pages}`,
    regenerate: 'Regenerate',
    diff: 'Diff',
    rollBack: 'Roll back',
    versions: 'Versions',
    confirm: 'Confirm figures',
    keepLinks: 'Keep links',
    wholeDiff: 'Whole diff',
    useMine: 'Use my text',
    open: 'Open',
    withdraw: 'Withdraw',
    md: 'Export Markdown',
    docx: 'Export Word',
    pdf: 'Export PDF',
  },
  status: { draft: 'draft', published: 'published', archived: 'published, archived', withdrawn: 'withdrawn' },
  cause: {
    generated: 'generated',
    edited: 'edited',
    model: 'changed by a model',
    regenerated: 'regenerated',
    rolled_back: 'rolled back',
  },
  place: { folder: 'the publishing folder', yuque: (book: string) => `Yuque (${book})` },

  named: (draft: number, version: number) => `Draft ${draft}, version ${version}`,
  destination: (place: string) => `Destination: ${place}`,
  attachedWhole: 'The preview is cut short. I am attaching the whole text in this thread.',
  sources: (list: string) => `Sources: ${list}`,
  recordedApproval: (version: number) => `Recorded the approval of version ${version}`,
  noYuque: 'Yuque is not set up (publish.yuque in the config), so it goes here instead.',
  needsSecond: 'After you press Publish, a second person must approve.',
  secondAsked: (person: string) => `${person} wants to publish this.`,
  firstVersion: 'No earlier version has been approved or published.',
  changesSince: {
    published: (version: number) => `Changes since version ${version}, which was published:`,
    approved: (version: number) => `Changes since version ${version}, which was submitted but not published:`,
    first: (version: number) => `Changes since version ${version}, the first draft:`,
  },
  sameAs: (version: number) => `The text is the same as version ${version}.`,
  howToChange:
    'Or reply here: replace "a" with "b" · add "…" to SECTION · remove the SECTION section · publish to #channel',
  moved: (draft: number) => `The review of draft ${draft} went on in another message.`,
  opened: (draft: number) => `Opened draft ${draft}`,
  published: (title: string, version: number, place: string) =>
    `Published “${title}”, version ${version}, to ${place}.`,
  publishedAt: (version: number, url: string) => `Version ${version} is published: ${url}`,
  notRecorded: 'The call was skipped or gave no link, so no publication is on record.',

  savedDraft: (title: string) => `Saved the draft “${title}” (see /errand drafts)`,
  saved: (draft: number, version: number) => `Saved draft ${draft} as version ${version}.`,
  merged: 'Someone had changed it meanwhile. Their changes are kept too.',
  savedVersion: 'Saved a new version of the draft',
  unchanged: (draft: number, version: number) => `Draft ${draft} is unchanged, at version ${version}.`,
  conflict: (person: string) =>
    `Conflict: ${person} changed the same lines first, so their text stays. Yours is not lost, and is below.`,
  removedLines: '(You removed these lines.)',
  confirmed: (person: string, figures: string[]) => `${person} confirmed ${figures.join(', ')}. That is on the record.`,
  confirmedIn: (person: string, figures: string) =>
    `Confirmed in this version by ${person}, and not traced: ${figures}`,
  mayNotConfirm: 'Only someone who may publish this draft may confirm its figures and links.',
  readBeforeConfirming:
    'Nothing was confirmed. Read what the check names in the current version, and confirm it there.',
  nothingToConfirm: 'No figure of this draft needs confirming.',
  noLinkToKeep: 'No link of this draft needs confirming.',
  noEarlierVersion: 'This draft has only one version.',
  cannotRegenerate: 'This draft cannot be regenerated. Edit it instead.',
  missingText: (text: string) => `The draft does not contain “${text}”, so nothing was changed.`,
  missingSection: (name: string, titles: string[]) =>
    `The draft has no section “${name}”, so nothing was changed. Its sections: ${titles.join(', ') || 'none'}.`,
  needsModel:
    'That change needs a model, and none answered, so nothing was changed. Press Edit, or reply: replace "a" with "b", add "…" to SECTION, or remove the SECTION section.',
  hasSecret: 'The draft holds a secret, so I did not send it to a model. Press Edit and take the secret out.',
  notHere: 'That draft is not shared with this channel. Ask me for it in a DM.',
  usage:
    'Use /errand drafts, or /errand drafts N followed by nothing, export md|word|pdf, diff, versions, roll back, regenerate, publish to #channel, or withdraw.',

  form: {
    title: 'Edit draft',
    whole: 'Text (Markdown)',
    opening: 'Opening',
    part: (heading: string, part: number) => `${heading} (part ${part})`,
  },
  none: 'You have no drafts. Try “weekly report”.',
  diffBetween: (draft: number, from: number, to: number) => `Draft ${draft}, from version ${from} to version ${to}`,
  version: (version: number) => `Version ${version}`,
  exported: (draft: number, version: number, name: string) =>
    `Exported draft ${draft}, version ${version}, as ${name}.`,
  tooIntricate: 'Laying this draft out takes too much time or memory, so nothing was exported. Export it as Markdown.',
  missingFromPdf: (characters: string, draft: number) =>
    `I made no PDF, because no font on this server has these characters: ${characters}\nWord keeps them: press Export Word, or use /errand drafts ${draft} export word. For a PDF, an admin can install a font that has them.`,
  askWithdraw: (title: string, version: number, place: string) =>
    `Withdraw “${title}”, version ${version}, from ${place}?`,
  withdrawal: {
    folder: 'The file is deleted. The draft is kept.',
    channel: 'The message is replaced by a notice. The draft is kept.',
    yuque: 'The document becomes private and leaves the table of contents. The draft is kept.',
  },
  withdrawn: (title: string, place: string) => `Withdrawn: “${title}”, from ${place}.`,
  stillListed:
    'It is private now, but Yuque would not take it out of the table of contents. Remove that entry by hand.',
  mayNotWithdraw: 'Only someone who may publish this draft may withdraw it.',

  check: {
    warning: 'Publish will be refused until these are put right:',
    refused: 'Not published. The publish check refused it:',
    outOfPlace: (tool: string) =>
      `Refused: ${tool} is only called for an approved draft or by its review. Open one with /errand drafts.`,
    figure: (line: number, figure: string, text: string, truth: string[]) =>
      `Line ${line}: ${figure} does not match the snapshot of metrics${truth.length > 0 ? ` (${truth.join('; ')})` : ', or a text that was read'}. Correct it, or press Confirm figures. “${text}”`,
    citation: (line: number, citation: string, text: string) =>
      `Line ${line}: ${citation} is not a source that was read for this draft. Remove it, or put it in backticks if it is no citation. “${text}”`,
    link: (line: number, link: string, text: string) =>
      `Line ${line}: ${link} is not a source that was read for this draft. Remove it or, if it is your own link and no citation, press Keep links. “${text}”`,
    secret: (line: number, kind: string) => `Line ${line} holds a secret (${kind}). Take it out.`,
    missingSection: (title: string) => `The required section “${title}” is missing.`,
    emptySection: (line: number, title: string) => `Line ${line}: the required section “${title}” is empty.`,
    not_current: DRAFT_PROBLEMS.not_current,
    not_publisher:
      'You may not publish this draft. That takes someone in publish.publishers or, with no such list, its author or an admin.',
    no_approver: 'No approver of this version is on record.',
    no_second_person: 'A second person must approve it too.',
    more: (count: number) => `…and ${count} more.`,
  },
  problem: DRAFT_PROBLEMS,

  weekly: {
    title: 'Weekly report',
    collect: 'Collect finished work',
    write: 'Write the report',
    nothing: 'None.',
    noSkill: 'The skill weekly-report is missing, so I have no template. /errand skills says why.',
    unknownPlaceholders: (file: string, names: string[], known: string[]) =>
      `The template ${file} uses ${names.join(', ')}, which I cannot fill. It can use ${known.join(', ')}.`,
    todoSource: 'Your to-do list',
    taskSource: 'Your Errand tasks',
    due: (day: string) => `due ${day}`,
    more: (count: number) => `…and ${count} more`,
    summary: (todos: number, tasks: number) => `To-dos finished: ${todos}. Tasks completed: ${tasks}.`,
    finishedTodos: ['to-dos finished', 'finished to-dos', 'to-dos done'],
    completedTasks: ['tasks completed', 'completed tasks'],
  },
};
