export const templatesEn = {
  title: 'Templates',
  saveTitle: 'Save template',
  runTitle: 'Run template',
  deleteTitle: 'Delete template',
  findStep: 'Find task',
  help: ['• “save this as a template called NAME” keeps a finished task to run again; `/errand templates` lists them'],
  usage:
    'Give the template’s name: “/errand template save NAME with env=staging” keeps your latest task, “/errand template run NAME with env=prod” runs it again, and “/errand template delete NAME” deletes it.',

  run: 'Run',
  fillIn: 'Fill in',
  replace: 'Replace',

  none: 'You have no templates. In the thread of a finished task, say “save this as a template called NAME”.',
  count: (count: number) => (count === 1 ? '1 template' : `${count} templates`),
  parameter: (name: string, example: string) => `${name} (was ${example})`,
  example: (example: string) => `It was ${example}`,
  saved: 'Saved as a template',
  howToRun: (name: string, parameters: string[]) =>
    `To use it, say “run template ${name}${parameters.length > 0 ? ` with ${parameters.join('=…, ')}=…` : ''}”.`,
  started: (name: string) => `Started “${name}”. Its answer comes in our DM.`,
  deleted: (name: string) => `Deleted the template “${name}”.`,
  taken: (name: string) => `You already have a template called “${name}”. Replace it?`,
  needs: (name: string, parameters: string[]) => `“${name}” needs a value for ${parameters.join(', ')}.`,

  nothingToSave: 'I found no task of yours to save here. Ask for something first, then save it from its thread.',
  notFinished: (title: string) => `“${title}” has not finished successfully, so it cannot be saved as a template.`,
  longName: (limit: number) => `A template’s name can have ${limit} characters at most.`,
  tooMany: (limit: number) => `You have ${limit} templates, which is the limit. Delete one in /errand templates.`,
  tooManyParameters: (limit: number) => `A template can have ${limit} parameters at most.`,
  twins: (first: string, second: string) =>
    `The parameters ${first} and ${second} have the same name or the same value, so I could not tell them apart. Nothing was saved.`,
  notInTask: (name: string, example: string) =>
    `“${example}” is nowhere in that task, so ${name} would stand for nothing. Give the value that the task used, letter for letter. Nothing was saved.`,
  noSuch: (name: string, names: string[]) =>
    `You have no template called “${name}”.${names.length > 0 ? ` You have: ${names.join(', ')}.` : ''}`,
  noSuchParameter: (name: string, stray: string, known: string[]) =>
    `“${name}” has no parameter ${stray}. It takes ${known.join(', ') || 'none'}.`,
  misfit: {
    number: (name: string) => `${name} must be a number.`,
    boolean: (name: string) => `${name} must be true or false.`,
  },
  outdated: 'What this template runs has changed or gone since then. Run the task once more and save it again.',
  readsDifferently:
    'Those words would not ask for the same thing again: they lean on their thread, or a value changes what they mean.',
  replacedSince: (name: string) => `“${name}” has been replaced since this list was made, so it was not deleted.`,
};
