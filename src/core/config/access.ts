import { z } from 'zod';
import { list, section, text } from '../../lib/settings-fields.ts';
import { isValidZone } from '../../lib/time/due.ts';
import { SERVICE_NAME } from '../types/service-account.ts';

const GROUP_ID = /^S\w+$/;
const WHO = 'must be a member id such as U012AB3CD, or a user group id such as S012AB3CD';
const CHANNEL = 'must be a channel id, such as C012AB3CD';
const AMOUNT = 'must be a number, 0 or above';

const holder = z.string({ error: WHO }).regex(/^[UWS][A-Z\d]\w*$/, WHO);
const guestHolder = z.union([holder, z.enum(['guests', 'outsiders'])], { error: `${WHO}, or guests, or outsiders` });
const pattern = z
  .string({ error: 'must be a name or a pattern. Put one that starts with ! or * in quotes' })
  .regex(/^(?!!?$).{1,500}$/, 'must be a name or a pattern. Put one that starts with ! or * in quotes');

const allowance = {
  tools: list(pattern, '[wiki, "!wiki.delete_*"]').optional(),
  workflows: list(pattern, '[report, "!tool"]').optional(),
  projects: list(pattern, '[ranking]').optional(),
};

const role = (who: z.ZodType<string>) =>
  section({ people: list(who, '[U012AB3CD, S012AB3CD]').optional(), ...allowance }).prefault({});

/** A record whose error for a wrong key says what the keys are. */
function keyed<Value extends z.ZodType>(key: RegExp, value: Value, error: string) {
  return z.record(z.string().regex(key), value, { error }).default({});
}

const amount = z
  .union([z.number(), text.transform(Number)], { error: AMOUNT })
  .pipe(z.number({ error: AMOUNT }).min(0, AMOUNT));
const amounts = section({ dollars: amount.optional(), tokens: amount.optional() });
const budget = section({ day: amounts.optional(), month: amounts.optional() });

const access = section({
  roles: section({
    admin: role(holder),
    approver: role(holder),
    member: role(holder),
    guest: role(guestHolder),
  }).prefault({}),
  channels: keyed(
    /^(?:[CG][A-Z\d]\w*|direct|other)$/,
    section(allowance),
    'must be keyed by a channel id such as C012AB3CD, or direct, or other',
  ),
  spending: section({
    person: budget.optional(),
    /** In place of `person`. */
    people: keyed(/^[UW]\w+$/, budget, 'must be keyed by a member id, such as U012AB3CD'),
    workspace: budget.optional(),
    zone: text.refine(isValidZone, 'must be a time zone, such as Europe/Berlin').default('UTC'),
  }).prefault({}),
});

export type AccessConfig = z.output<typeof access>;
export type SpendingConfig = AccessConfig['spending'];

export const channelId = z.string({ error: CHANNEL }).regex(/^[CG][A-Z\d]\w*$/, CHANNEL);

const serviceAccount = section({
  role: z.enum(['member', 'guest'], 'must be member or guest: a service account never approves').default('member'),
  channel: channelId,
  ...allowance,
});

export function accessSettings() {
  return {
    access: access.prefault({}),
    serviceAccounts: keyed(SERVICE_NAME, serviceAccount, 'must be keyed by a name of letters, digits, _ and -'),
  };
}

export function isGroup(id: string): boolean {
  return GROUP_ID.test(id);
}

export function isChannel(id: string): boolean {
  return /^[CG]\w+$/.test(id);
}

export function groupsNamed({ access: { roles } }: { access: AccessConfig }): string[] {
  return [...new Set(Object.values(roles).flatMap(({ people = [] }) => people.filter(isGroup)))];
}
