export const rotasEn = {
  title: 'Rota',
  help: '• `/errand rota NAME @a @b weekly` sets up a rotation  ·  `who is on call?`',
  usage:
    'Write /errand rota NAME @a @b weekly [from Monday 9am], picking each person from Slack’s list. After the name you can also write: override @c [from TIME] [until TIME], override clear, tell TEXT, or delete.',
  badTime:
    'I could not read that time, so nothing was changed. Write it like “from Monday 9am” or “until Friday 17:00”.',
  none: 'There is no rota yet.',
  noSuch: (name: string, names: string[]) =>
    `There is no rota “${name}”.${names.length > 0 ? ` There are: ${names.join(', ')}.` : ''}`,
  whichRota: (names: string[]) => `Which rota? Say “remind NAME to …”, with one of: ${names.join(', ')}.`,
  remindWhen: (name: string) =>
    `Say what and when, as in “remind ${name} to check the backups every Monday at 9”. To tell them now: /errand rota ${name} tell TEXT.`,
  onCall: (person: string, name: string) => `${person} is on call for ${name}.`,
  next: (time: string, person: string) => `From ${time} it is ${person}.`,
  at: (time: string) => `As things stand, on ${time}:`,
  order: (people: string[], days: number) =>
    `Order: ${people.join(', ')}. Each turn lasts ${days === 1 ? 'a day' : days === 7 ? 'a week' : `${days} days`}.`,
  covers: (person: string, from: string, until: string) => `${person} covers from ${from} until ${until}.`,
  standsIn: (person: string, time: string) => `The first turn begins on ${time}. Until then ${person} stands in.`,
  handOver: (person: string) => `Hand-over from ${person}.`,
  deleted: (name: string) => `Deleted the rota ${name}.`,
  reminder: (name: string, from: string, text: string) =>
    `⏰ For whoever is on call for ${name}, from ${from}: ${text}`,
  told: (person: string, name: string, text: string) => `Told ${person}, who is on call for ${name}: ${text}`,
  notYours: (name: string) => `Only those on the rota ${name}, whoever set it up and admins can change it.`,
  approvesSoAdmins: (name: string) =>
    `The rota ${name} approves things, so only an admin or someone on it can set it up or change it.`,
  notForServices: 'A service account cannot change a rota.',
  stranger: (person: string) => `${person} cannot use Errand, so cannot be on a rota. Nothing was changed.`,
  tooMany: 'That is over the limit of 100 rotas, 100 people on one, or 50 overrides. Nothing was changed.',
  ownerIsGone: 'Set the rota up again with /errand rota, and its hand-overs will be told again.',
};
