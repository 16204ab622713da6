import { expect, test } from '@jest/globals';
import { buildManifest, scopesFor } from '../../../src/adapters/slack/manifest.ts';
import { toProfile } from '../../../src/adapters/slack/profiles.ts';
import { type Allowance, denial, mayCall, mayRun, type Restricted } from '../../../src/core/types/access.ts';
import { checkConfig } from '../../../src/wiring/config.ts';

const read = (access: object) => checkConfig({ access }, '/errand.yaml');

test.each<[Restricted, string[], string, boolean]>([
  ['tools', ['wiki'], 'wiki.search', true],
  ['tools', ['wiki'], 'wikipedia.search', false],
  ['tools', ['wiki', '!wiki.delete_*'], 'wiki.delete_page', false],
  ['tools', ['!shell'], 'shell.deploy', false],
  ['tools', ['!shell'], 'wiki.search', true],
  ['tools', [], 'wiki.search', false],
  ['tools', [], 'todos.add', true],
  ['tools', ['!todos.delete'], 'todos.delete', false],
  ['workflows', ['todo'], 'todo.add', true],
  ['workflows', [], 'reply', true],
  ['workflows', ['*'], 'admin.freeze', false],
  ['projects', ['Ranking (v2)'], 'Ranking (v2)', true],
  ['projects', ['ranking'], 'RANKING', true],
  ['projects', ['ranking'], 'ranking.secret', false],
  ['projects', ['team/*'], 'team/a/b', true],
  ['projects', ['ranking'], '', false],
  ['projects', ['!secret'], '', true],
])('%s %j and "%s": %s', (kind, list, name, allowed) => {
  const ofRole: Allowance = { [kind]: list };
  const person = { rights: { role: 'member', ofRole, ofPlace: {}, secondPeople: [] } };
  const may = {
    tools: () => mayCall(person, { name, personal: name.startsWith('todos.') }),
    workflows: () => mayRun(person, { name, access: { reply: 'everyone', 'admin.freeze': 'admins' }[name] }),
    projects: () => denial(person, 'projects', name) === null,
  };
  expect(may[kind]()).toBe(allowed);
});

test.each([
  [{ roles: { owner: {} } }, 'admin, approver, member, guest'],
  [{ roles: { admin: ['U012'] } }, 'access.roles.admin takes the settings people'],
  [{ roles: { admin: { people: ['@leads'] } } }, 'people.0 must be a member id'],
  [{ roles: { admin: { people: ['outsiders'] } } }, 'people.0 must be a member id'],
  [{ roles: { member: { tools: ['!'] } } }, 'tools.0 must be a name or a pattern'],
  [{ channels: { '#general': {} } }, 'must be keyed by a channel id'],
  [{ spending: { person: { week: {} } } }, 'day, month'],
  [{ spending: { workspace: { day: { dollars: '$5' } } } }, 'dollars must be a number, 0 or above'],
  [{ spending: { zone: 'Mars' } }, 'must be a time zone'],
])('%j is refused with its cause', (access, cause) => {
  expect(() => read(access)).toThrow(cause);
});

test('a new app may read user groups, and an installed one has to only if the config names one', () => {
  expect(JSON.stringify(buildManifest('Errand', null))).toContain('usergroups:read');
  expect(scopesFor(read({ roles: { approver: { people: ['U012'] } } }))).not.toContain('usergroups:read');
  expect(scopesFor(read({ roles: { approver: { people: ['S012'] } } }))).toContain('usergroups:read');
});

test('a profile tells a single-channel guest, and all of a person’s workspaces on Enterprise Grid', () => {
  expect(toProfile({ id: 'U1', is_ultra_restricted: true }).account).toBe('guest');
  expect(toProfile({ id: 'W1', team_id: 'T2', enterprise_user: { teams: ['T1'] } }).teams).toEqual(['T2', 'T1']);
});
