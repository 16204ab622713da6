import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { type Bot, startBot, TEAM } from '../../support/bot.ts';

export const ADMIN = 'U0ADMIN';
export const ANN = 'U0ANN';
export const BOB = 'U0BOB';
export const CY = 'U0CY';
export const GUEST = 'U0GUEST';
export const SRE = 'S0SRE';

/** Logs its call. It fails while `fail-ACTION` holds a count above 0, and waits while `hold-ACTION` is there. */
const SCRIPT = `echo "$*" >> calls; echo "$ERRAND_REQUESTER $ERRAND_APPROVERS $ERRAND_TASK_ID" > "env-$1"
while [ -e "hold-$1" ]; do echo "working on $2"; sleep 0.1; done
left=$(cat "fail-$1" 2>/dev/null || echo 0)
if [ "$left" -gt 0 ]; then echo $((left - 1)) > "fail-$1"; echo "$1 broke" >&2; exit 1; fi
if [ "$1" = build ]; then echo '{"version": "1.4.2", "tests": 12}'; else echo "$1 ok"; fi`;

const ACTIONS = ['drain', 'undrain', 'reboot', 'unreboot', 'health', 'build', 'ship'];

export const PATCH = {
  say: 'patch {node} in {env}',
  title: 'Patch {node} in {env}',
  lock: '{env}',
  approvals: [{ when: { env: 'prod' }, by: [ANN, SRE, 'rota:oncall'], count: 2, secondPerson: true }],
  steps: [
    {
      name: 'Drain',
      tool: 'shell.drain',
      args: { node: '{node}' },
      undo: { tool: 'shell.undrain', args: { node: '{node}' } },
    },
    {
      name: 'Reboot',
      tool: 'shell.reboot',
      args: { node: '{node}' },
      undo: { tool: 'shell.unreboot', args: { node: '{node}' } },
    },
    { name: 'Check', tool: 'shell.health', args: { node: '{node}' }, retry: { attempts: 3, seconds: 0 } },
  ],
};

/** A folder with the script, and the `shell` section that runs it. */
export function createScripts() {
  const folder = mkdtempSync(join(tmpdir(), 'errand-runbooks-'));
  writeFileSync(join(folder, 'op.sh'), SCRIPT);
  const node = { description: 'A node', pattern: '[a-z][a-z0-9.-]*|[0-9.]+' };
  const commands = Object.fromEntries(
    ACTIONS.map((action) => [action, { run: ['sh', 'op.sh', action, '{node}'], arguments: { node } }]),
  );
  const read = (name: string) => readFileSync(join(folder, name), { encoding: 'utf8', flag: 'a+' }).trim();
  return {
    folder,
    shell: { folder, commands },
    read,
    /** Those since it was last asked. */
    calls() {
      const lines = read('calls').split('\n').filter(Boolean);
      writeFileSync(join(folder, 'calls'), '');
      return lines;
    },
    fail: (action: string, times = 99) => writeFileSync(join(folder, `fail-${action}`), String(times)),
    hold: (action: string) => writeFileSync(join(folder, `hold-${action}`), ''),
    release: (action: string) => rmSync(join(folder, `hold-${action}`), { force: true }),
    reset() {
      for (const action of ACTIONS)
        for (const kind of ['fail', 'hold']) rmSync(join(folder, `${kind}-${action}`), { force: true });
      writeFileSync(join(folder, 'calls'), '');
    },
    remove: () => rmSync(folder, { recursive: true }),
  };
}

export type Scripts = ReturnType<typeof createScripts>;

export function addTeam(slack: Bot['slack']) {
  for (const id of [ADMIN, ANN, BOB, CY, GUEST])
    slack.addPerson({ id, name: id.slice(2).toLowerCase(), tz: 'UTC', locale: 'en-US' });
  slack.addChannel({ id: TEAM, name: 'team', members: [ADMIN, ANN, BOB, CY, GUEST], botIsMember: true });
  slack.setGroup(SRE, [BOB]);
}

export async function startTeam(scripts: Scripts, config: object = {}, options = {}) {
  const access = { roles: { guest: { people: [GUEST], workflows: ['todo'] } } };
  const bot = await startBot({
    config: {
      admins: [ADMIN],
      access,
      shell: scripts.shell,
      runbooks: { patch: PATCH },
      requestsPerMinute: 1000,
      ...config,
    },
    ...options,
  });
  addTeam(bot.slack);
  return bot;
}

/** Someone mentions Errand in the team's channel. Gives that thread. */
export async function asks(bot: Bot, user: string, text: string) {
  const { ts } = await bot.slack.say({ user, channel: TEAM, text: `@errand ${text}` });
  await bot.idle();
  return threadOf(bot, ts);
}

export function threadOf(bot: Bot, ts: string) {
  const messages = () => bot.person(ADMIN).sees({ channel: TEAM, threadTs: ts });
  const withButton = (label: string) => messages().findLast((message) => buttonLabels(message).includes(label));
  return {
    ts,
    messages,
    withButton,
    shows: () =>
      messages()
        .map(({ shows }) => shows)
        .join('\n'),
    buttons: () => messages().flatMap(buttonLabels),
    async press(user: string, label: string) {
      const message = withButton(label);
      if (!message) throw new Error(`No message has ${label}:\n${this.shows()}`);
      return (await bot.person(user).clicks(message, label)).shows;
    },
  };
}
