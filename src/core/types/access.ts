import picomatch from 'picomatch';

/** The highest first. */
export const ROLES = ['admin', 'approver', 'member', 'guest'] as const;
export type Role = (typeof ROLES)[number];

/** What Slack says that a person is. A colleague is in another workspace of the same Enterprise Grid organisation. */
export type Standing = 'member' | 'colleague' | 'guest' | 'outsider' | 'deactivated';

export type Restricted = 'tools' | 'workflows' | 'projects';

/** Names and patterns; one that starts with `!` takes away. A list that is left out allows everything. */
export type Allowance = Partial<Record<Restricted, string[]>>;

/** What one person may do, in the place that their request came from. */
export interface Rights {
  role: Role;
  ofRole: Allowance;
  ofPlace: Allowance;
  /** Who decides for them where a second person must and nobody is named. */
  secondPeople: string[];
  /** The config names no admin, as in a first run. */
  noAdmins?: boolean;
}

/** `rights` is missing for someone who has not been let in. */
type Holder = { rights?: Rights };

type Denier = 'role' | 'place';

/** Which of the two forbids it. Null if it is allowed. With `isDefault`, only a `!` takes it away. */
export function denial({ rights }: Holder, kind: Restricted, name: string, isDefault = false): Denier | null {
  if (!rights) return 'role';
  const allowedBy = ({ [kind]: list }: Allowance): boolean => {
    if (!list) return true;
    // `deploy` stands for `deploy.*` too.
    const patterns = kind === 'projects' ? list : list.flatMap((pattern) => [pattern, `${pattern}.*`]);
    return listAllows(isDefault ? ['*', ...patterns] : patterns, name);
  };
  if (!allowedBy(rights.ofRole)) return 'role';
  return allowedBy(rights.ofPlace) ? null : 'place';
}

export function mayRun(person: Holder, { name, access }: { name: string; access?: 'admins' | 'everyone' }): boolean {
  if (access) return access === 'admins' ? isAdmin(person) : person.rights !== undefined;
  return denial(person, 'workflows', name) === null;
}

/** A personal tool reaches only what is the person's own, so a list of tools need not name it. */
export function mayCall(person: Holder, { name, personal }: { name: string; personal?: boolean }): boolean {
  return denial(person, 'tools', name, personal) === null;
}

export function isAdmin({ rights }: Holder): boolean {
  return rights?.role === 'admin';
}

/** Whether advice on Errand's own settings is for them. With no admin named, any member may be the one who runs it. */
export function maySetUp({ rights }: Holder): boolean {
  return rights?.role === 'admin' || (rights?.noAdmins === true && rights.role !== 'guest');
}

/** For a server that holds projects: each of these lists must allow one. Undefined if nothing limits them. */
export function projectLists({ rights }: Holder): string[][] | undefined {
  const lists = rights ? [rights.ofRole.projects, rights.ofPlace.projects].filter((list) => list !== undefined) : [[]];
  return lists.length > 0 ? lists : undefined;
}

/** A list of nothing but exceptions allows the rest. */
export function listAllows(list: string[], name: string): boolean {
  const fits = (pattern: string): boolean =>
    pattern === '*' || picomatch.isMatch(name, pattern, { dot: true, bash: true, nonegate: true, nocase: true });
  const exceptions = list.filter((pattern) => pattern.startsWith('!'));
  if (exceptions.some((pattern) => fits(pattern.slice(1)))) return false;
  const granted = list.filter((pattern) => !pattern.startsWith('!'));
  return granted.length > 0 ? granted.some(fits) : exceptions.length > 0;
}
