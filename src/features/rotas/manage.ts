import { isDeepStrictEqual } from 'node:util';
import {
  defineWorkflow,
  type FeatureServices,
  formatMoment,
  isAdmin,
  isService,
  lacksScope,
  type Reader,
  Refusal,
  readingContext,
  recordAudit,
  type StepContext,
  textView,
  type Workflow,
} from '../../index.ts';
import { inZone, wallClock } from '../../lib/time/due.ts';
import { describeAbsence } from '../todos/views/assignments.ts';
import { ROTA_NAME, type RotaOrder, readRotaOrder } from './language.ts';
import {
  type LiveRota,
  nextChange,
  nextHandOver,
  onCall,
  ROTA_KEY,
  type Rota,
  setHandOverTimer,
  withAbsences,
} from './rota.ts';
import { localized, messages } from './wording.ts';

const MAX_PEOPLE = 100;
const MAX_OVERRIDES = 50;
const MAX_ROTAS = 100;

export type RotaServices = Pick<FeatureServices, 'db' | 'store' | 'config' | 'access' | 'workspace' | 'clock'>;

export async function allRotas({ store }: Pick<RotaServices, 'store'>): Promise<Rota[]> {
  return (await store.list<Rota>(ROTA_KEY)).map(({ value }) => value);
}

function live({ db, workspace, clock }: RotaServices, rota: Rota): Promise<LiveRota> {
  return withAbsences(db, workspace, rota, clock.now());
}

export async function findRota(services: RotaServices, name: string): Promise<LiveRota | undefined> {
  const rota = await services.store.get<Rota>(ROTA_KEY + name);
  return rota && live(services, rota);
}

export async function liveRotas(services: RotaServices): Promise<LiveRota[]> {
  return Promise.all((await allRotas(services)).map((rota) => live(services, rota)));
}

export function rotaTime({ person, language, now }: Reader, moment: string): string {
  return formatMoment(moment, { zone: person.zone, language, now });
}

export function describeOnCall(reader: Reader, rota: LiveRota, time = reader.now): string {
  const t = messages(reader.language).rotas;
  const change = nextChange(rota, time);
  const next = change && t.next(rotaTime(reader, change.toISOString()), `<@${onCall(rota, change)}>`);
  return [t.onCall(`<@${onCall(rota, time)}>`, rota.name), next].filter(Boolean).join(' ');
}

function describe(reader: Reader, rota: LiveRota): string {
  const t = messages(reader.language).rotas;
  const begins = inZone(rota.start, rota.zone).toJSDate();
  const overrides = rota.overrides.map(({ person, from, until }) =>
    t.covers(`<@${person}>`, rotaTime(reader, from), rotaTime(reader, until)),
  );
  return [
    describeOnCall(reader, rota),
    t.order(
      rota.people.map((id) => `<@${id}>`),
      rota.days,
    ),
    ...(begins > reader.now ? [t.standsIn(`<@${rota.people[0]}>`, rotaTime(reader, begins.toISOString()))] : []),
    ...overrides,
    ...rota.away.map((absence) => describeAbsence(reader, absence)),
  ].join('\n');
}

/** Whoever can change a rota that approves can make themselves an approver. */
async function refuseChange(
  { config, access }: RotaServices,
  task: StepContext,
  name: string,
  rota: Rota | undefined,
): Promise<void> {
  const { person, origin } = task;
  const t = messages(task.language);
  const { runbooks, tools } = config();
  const approves = JSON.stringify([runbooks.all, tools]).toLowerCase().includes(`"rota:${name}"`);
  if (approves && lacksScope(origin.scopes, 'approve')) throw new Refusal(t.access.lacksScope('approve'));
  if (isService(person.id)) throw new Refusal(t.rotas.notForServices);
  if (isAdmin(person) || rota?.people.includes(person.id)) return;
  // With no admin at all, somebody has to be able to begin.
  const isTrusted = !approves || (await access.admins()).length === 0;
  if (!isTrusted || (rota && rota.owner !== person.id))
    throw new Refusal((approves ? t.rotas.approvesSoAdmins : t.rotas.notYours)(name));
}

async function refuseStrangers({ access }: RotaServices, task: StepContext, people: string[]): Promise<void> {
  for (const person of new Set(people)) {
    if ((await access.roleOf({ workspace: task.person.workspace, person })) === null)
      throw new Refusal(messages(task.language).rotas.stranger(`<@${person}>`));
  }
}

async function changed(
  services: RotaServices,
  task: StepContext,
  name: string,
  rota: Rota | undefined,
  order: RotaOrder,
): Promise<Rota | null> {
  const { person, origin, now, chat } = task;
  const t = messages(task.language).rotas;
  const overrides = rota?.overrides.filter(({ until }) => new Date(until) > now) ?? [];
  if (order.kind === 'set') {
    if (order.people.length > MAX_PEOPLE || (!rota && (await allRotas(services)).length >= MAX_ROTAS))
      throw new Refusal(t.tooMany);
    await refuseStrangers(services, task, order.people);
    const here = origin.channel && !origin.direct && (await chat.canPost(origin.channel)) ? origin.channel : null;
    const start = `${wallClock(order.start.toISOString(), person.zone).slice(0, 16)}:00`;
    return {
      name,
      people: order.people,
      days: order.days,
      start,
      zone: person.zone,
      channel: here ?? rota?.channel ?? null,
      owner: person.id,
      language: task.language,
      overrides,
    };
  }
  if (!rota || order.kind === 'delete') return null;
  if (order.kind !== 'override') return { ...rota, overrides: [] };
  if (overrides.length >= MAX_OVERRIDES) throw new Refusal(t.tooMany);
  await refuseStrangers(services, task, [order.person]);
  const until = order.until ?? nextHandOver(rota, order.from);
  const added = { person: order.person, from: order.from.toISOString(), until: until.toISOString() };
  return { ...rota, overrides: [...overrides.filter((other) => !isDeepStrictEqual(other, added)), added] };
}

/** `/errand rota NAME …` */
export function rotaCommand(services: RotaServices): Workflow {
  const { db, store } = services;
  return defineWorkflow({
    name: 'rota',
    version: 1,
    command: 'rota',
    title: localized((t) => t.rotas.title),
    audience: 'origin',
    risk: 'write',
    async run(task, { text }) {
      const { id, person, now } = task;
      const t = messages(task.language).rotas;
      const [, typed = '', rest = ''] = /^(\S*)([\s\S]*)$/.exec(text.trim()) ?? [];
      const name = typed.toLowerCase().replace(/^rota:/, '');
      if (name === '') return listRotas(services, task);
      if (!ROTA_NAME.test(name)) throw new Refusal(t.usage);
      const order = readRotaOrder(rest, readingContext(task));
      if (order.kind === 'unreadable') throw new Refusal(order.what === 'time' ? t.badTime : t.usage);
      const stored = await store.get<Rota>(ROTA_KEY + name);
      const rota = stored && (await live(services, stored));
      if (!rota && order.kind !== 'set')
        throw new Refusal(
          t.noSuch(
            name,
            (await allRotas(services)).map((one) => one.name),
          ),
        );
      if (rota && order.kind === 'show') return describe(task, rota);
      if (rota && order.kind === 'tell') return tellOnCall(task, rota, order.text);

      await refuseChange(services, task, name, rota);
      const saved = await changed(services, task, name, stored, order);
      const next = saved && (await live(services, saved));
      await recordAudit(db, {
        id: `rota:${id}`,
        workspace: person.workspace,
        person: person.id,
        at: now,
        action: 'changed_rota',
        subject: name,
        taskId: id,
        detail: {},
      });
      await (saved ? store.set(ROTA_KEY + name, saved) : store.delete(ROTA_KEY + name));
      await setHandOverTimer(db, person.workspace, name, next, now);
      if (!next) return t.deleted(name);
      const incoming = onCall(next, now);
      if (incoming !== person.id && incoming !== (rota && onCall(rota, now)))
        task.tell(incoming, textView(describeOnCall(task, next)));
      return describe(task, next);
    },
  });
}

async function tellOnCall(task: StepContext, rota: LiveRota, text: string): Promise<string> {
  const t = messages(task.language).rotas;
  const person = onCall(rota, task.now);
  await task.delivered(task.tell(person, textView(t.reminder(rota.name, `<@${task.person.id}>`, text))));
  return t.told(`<@${person}>`, rota.name, text);
}

export async function listRotas(services: RotaServices, reader: Reader): Promise<string> {
  const t = messages(reader.language).rotas;
  const rotas = await liveRotas(services);
  return rotas.length > 0 ? rotas.map((rota) => describeOnCall(reader, rota)).join('\n') : `${t.none} ${t.usage}`;
}

export function handOverWorkflow(services: RotaServices): Workflow {
  const { db } = services;
  return defineWorkflow<{ name: string; from: string }>({
    name: 'rota.hand_over',
    version: 1,
    title: localized((t) => t.rotas.title),
    audience: 'origin',
    risk: 'write',
    significance: 'background',
    access: 'everyone',
    retry: { attempts: 5 },
    ifOwnerIsGone: localized((t) => t.rotas.ownerIsGone),
    async run(task, { name, from }) {
      const rota = (await findRota(services, name)) ?? null;
      await setHandOverTimer(db, task.person.workspace, name, rota, task.now);
      const incoming = rota && onCall(rota, task.now);
      if (!rota || !incoming || incoming === from) return null;
      const reader = { ...task, language: rota.language };
      const text = `${messages(rota.language).rotas.handOver(`<@${from}>`)} ${describeOnCall(reader, rota)}`;
      if (rota.channel) return { view: { summary: text, parts: [{ kind: 'text', text, notify: [`<@${incoming}>`] }] } };
      for (const person of [incoming, from]) task.tell(person, textView(text));
      return null;
    },
  });
}

/** Follows a change to its person's absence. `wasOut` says whether they were out just before. */
export function absenceWorkflow(services: RotaServices): Workflow {
  return defineWorkflow<{ wasOut: boolean }>({
    name: 'rota.absence',
    version: 1,
    title: localized((t) => t.rotas.title),
    risk: 'write',
    significance: 'background',
    access: 'everyone',
    retry: { attempts: 5 },
    async run({ person: { id, workspace }, now }, { wasOut }) {
      const earlier = wasOut ? [{ person: id, startsAt: now, endsAt: new Date(now.getTime() + 1), back: '' }] : [];
      for (const stored of await allRotas(services)) {
        if (!stored.people.includes(id) && !stored.overrides.some(({ person }) => person === id)) continue;
        const rota = await live(services, stored);
        const before = onCall({ ...rota, away: [...rota.away.filter(({ person }) => person !== id), ...earlier] }, now);
        const outgoing = before === onCall(rota, now) ? undefined : before;
        await setHandOverTimer(services.db, workspace, rota.name, rota, now, outgoing);
      }
      return null;
    },
  });
}
