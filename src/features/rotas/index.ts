import {
  defineFeature,
  defineWorkflow,
  languageFor,
  Refusal,
  type Rule,
  readingContext,
  reply,
  run,
  type Services,
  shorten,
  type Workflow,
} from '../../index.ts';
import { languageOf } from '../../lib/text/language.ts';
import { toWire } from '../../lib/text/slack-wire.ts';
import { hasTime, inZone } from '../../lib/time/due.ts';
import { readLeadingTime } from '../../lib/time/time-alone.ts';
import type { NewSchedule } from '../schedules/language/schedule-or-todo.ts';
import { MAX_SCHEDULED_LENGTH } from '../schedules/schedule.ts';
import { readDraft } from '../todos/language/index.ts';
import { askedWhoIsOnCall, readRotaReminder } from './language.ts';
import {
  absenceWorkflow,
  allRotas,
  describeOnCall,
  findRota,
  handOverWorkflow,
  listRotas,
  liveRotas,
  type RotaServices,
  rotaCommand,
  rotaTime,
} from './manage.ts';
import { onCall } from './rota.ts';
import { localized, messages, wording } from './wording.ts';

/** "Who is on call?", perhaps with a rota's name and a time. */
function whoRule(services: RotaServices & Pick<Services, 'agents'>): Rule {
  return async ({ text, addressed }) => {
    const rest = addressed ? askedWhoIsOnCall(text) : null;
    // "Who is on the call tomorrow" is about something else.
    if (
      rest === null ||
      (/ on the /i.test(text) &&
        !/\brota\b/i.test(rest) &&
        !(await allRotas(services)).some(({ name }) => rest.toLowerCase().includes(name)))
    )
      return null;
    // With no rota here, the agent may find the answer elsewhere.
    if (services.agents.available() && (await allRotas(services)).length === 0) return null;
    return run('rota.who', { text: rest });
  };
}

function whoWorkflow(services: RotaServices): Workflow {
  return defineWorkflow({
    name: 'rota.who',
    version: 1,
    command: 'rotas',
    title: localized((t) => t.rotas.title),
    audience: 'origin',
    risk: 'read',
    significance: 'aside',
    async run(task, { text }) {
      const t = messages(task.language).rotas;
      const all = await liveRotas(services);
      const words = text
        .toLowerCase()
        .split(/\s+/)
        .filter((word) => !/^(?:|for|the|rota|now|right|currently|现在|目前)$/.test(word));
      const named = all.filter(({ name }) => words.includes(name));
      const rest = words.filter((word) => !named.some(({ name }) => name === word)).join(' ');
      if (all.length === 0) return listRotas(services, task);
      const found = readLeadingTime(rest, readingContext(task));
      const due = found?.rest === '' ? found.timing.due : null;
      if (rest !== '' && !due)
        throw new Refusal(
          t.noSuch(
            shorten(rest, 60),
            all.map(({ name }) => name),
          ),
        );
      const asked = due && inZone(hasTime(due) ? due : `${due}T12:00:00`, task.person.zone);
      const time =
        !asked || (!hasTime(due) && asked.hasSame(inZone(task.now.toISOString(), task.person.zone), 'day'))
          ? null
          : asked.toJSDate();
      const lines = (named.length > 0 ? named : all).map((rota) => describeOnCall(task, rota, time ?? task.now));
      return [...(time ? [t.at(rotaTime(task, time.toISOString()))] : []), ...lines].join('\n');
    },
  });
}

/** "Remind oncall to check the backups every Monday" is a schedule, which finds out who is on call each time. */
function reminderRule(services: RotaServices): Rule {
  return async ({ text, addressed, context, person }) => {
    const asked = addressed && text.length <= MAX_SCHEDULED_LENGTH ? readRotaReminder(text) : null;
    if (!asked) return null;
    const all = await allRotas(services);
    const fitting = all.filter(({ name }) =>
      asked.name === null ? all.length === 1 || /^on-?call$/.test(name) : name === asked.name,
    );
    const [rota] = fitting;
    const t = messages(languageFor(person, languageOf(text))).rotas;
    if (!rota)
      return asked.name === null
        ? reply({
            kind: 'refused',
            why: all.length > 0 ? t.whichRota(all.map(({ name }) => name)) : `${t.none} ${t.usage}`,
          })
        : null;
    const { title, timing } = readDraft(toWire(asked.rest), context);
    const what = title.replace(/^(?:to|that|about)\s+/i, '');
    if (what === '' || !(timing.due || timing.options.length > 0 || timing.problem))
      return reply({ kind: 'refused', why: t.remindWhen(rota.name) });
    const schedule: NewSchedule = {
      timing,
      to: { kind: 'unsaid' },
      text: `/errand rota ${rota.name} tell ${toWire(what)}`,
      leads: false,
      mayBeName: false,
      workflow: 'rota',
    };
    return run('schedule.add', schedule);
  };
}

export const rotasFeature = defineFeature({
  name: 'rotas',
  uses: ['schedules', 'todos', 'tools', 'runbooks'],
  wording,
  setUp: (services) => ({
    workflows: [
      { ...rotaCommand(services), significance: 'chore' },
      whoWorkflow(services),
      handOverWorkflow(services),
      absenceWorkflow(services),
    ],
    wrappingRules: [reminderRule(services)],
    rules: [whoRule(services)],
    groups: {
      async rota(name) {
        const rota = await findRota(services, name.toLowerCase());
        return rota ? [onCall(rota, services.clock.now())] : [];
      },
      // "Whoever is on call", with no rota named.
      async oncall() {
        const all = await liveRotas(services);
        const rota = all.find(({ name }) => all.length === 1 || /^on-?call$/.test(name));
        return rota ? [onCall(rota, services.clock.now())] : [];
      },
    },
    helpTopic: 'team',
    help: (language) => [services.words(language).rotas.help],
  }),
});
