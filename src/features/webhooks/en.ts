export const webhooksEn = {
  title: 'Alerts',
  help: '• `/errand alerts` lists the alerts that are firing.',
  alert: 'Alert',
  firing: (title: string) => `🔴 Firing: ${title}`,
  resolved: (title: string) => `✅ Resolved: ${title}`,
  startedBy: (hook: string, title: string) => `Asked for by the webhook ${hook}: ${title}`,
  tagged: (by: string, tag: string) => `${by} pushed the tag ${tag}`,
  source: 'Source',
  more: (count: number) => `And ${count} more.`,
  by: (person: string) => `by ${person}`,
  pushed: (person: string, commits: number, ref: string) =>
    `${person} pushed ${commits === 1 ? '1 commit' : `${commits} commits`} to ${ref}`,
  deletedRef: (person: string, ref: string) => `${person} deleted ${ref}`,
  storm: (all: number, hook: string, firing: number, resolved: number) =>
    `${all} more from ${hook}${firing + resolved > 0 ? `: ${firing} firing, ${resolved} resolved` : ''}`,
  folded: 'These came too fast for a message each. All are saved, with their buttons.',
  runsHeld: (count: number) =>
    `${count === 1 ? '1 run was' : `${count} runs were`} not started, because too many came at once.`,
  show: 'Show',
  nothingFiring: 'No alert is firing in your channels.',
};
