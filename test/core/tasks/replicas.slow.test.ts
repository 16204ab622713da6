import { resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import pg from 'pg';
import { Conversation } from '../../../src/dev/drill/conversation.ts';
import type { Order, Point, Write } from '../../../src/dev/drill/point.ts';
import { openStage, type Stage } from '../../../src/dev/drill/stage/stage.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { until } from '../../support/bot.ts';

jest.setTimeout(180_000);

const postgres = process.env.ERRAND_TEST_DATABASE_URL;
const PATIENCE_MS = 90_000;

(postgres ? describe : describe.skip)('three replicas on one PostgreSQL', () => {
  let stage: Stage;
  let people = 0;
  const points: (Point & { at: number })[] = [];
  const writes: Write[] = [];
  const crashes: Error[] = [];
  let meddle: ((point: Point) => Order | Promise<Order>) | null = null;

  const newPeople = (count: number) =>
    Array.from(
      { length: count },
      () => new Conversation(stage, ++people, { zone: 'America/New_York', locale: 'en-US', script: [], receipts: [] }),
    );
  const sees = (person: Conversation, pattern: string) =>
    until(() => person.matching(pattern)[0], pattern, PATIENCE_MS);
  const idle = () => until(async () => !(await stage.awake()[0].isBusy()), 'the replicas to be idle', PATIENCE_MS);
  const replicasAt = (name: string) => new Set(points.filter((point) => point.name === name).map(({ pid }) => pid));
  const writesOf = ({ person }: Conversation) => writes.filter((write) => write.person === person);

  beforeAll(async () => {
    stage = await openStage({
      postgres,
      config: checkConfig({ extensions: ['test/core/tasks/replicas-extension.ts'] }, resolve('errand.yaml')),
      witness: {
        async reach(point) {
          points.push({ ...point, at: performance.now() });
          return meddle?.(point) ?? 'go';
        },
        wrote: (write) => void writes.push(write),
      },
      standIns: [],
      scriptFor: null,
      log: () => {},
      onFailure: (error) => void crashes.push(error),
    });
    // All at once, on an empty database, as a first deployment starts them.
    await Promise.all([stage.startBot(), stage.startBot(), stage.startBot()]);
  });
  afterEach(() => {
    meddle = null;
    points.length = 0;
    expect(crashes).toEqual([]);
  });
  afterAll(() => stage?.close());

  test('share the work, and send each reminder and each digest once', async () => {
    const everyone = newPeople(24);
    for (const person of everyone) await person.say('remind me to water the plants tomorrow at 8am');
    for (const person of everyone) await sees(person, '^Added');
    expect(replicasAt('task todo.add').size).toBe(3);

    stage.moveClockTo(Date.parse('2026-11-01T08:00:00-05:00'));
    for (const person of everyone) await sees(person, '^⏰ Reminder');
    stage.moveClockTo(Date.parse('2026-11-01T09:00:00-05:00'));
    for (const person of everyone) await sees(person, '^Your plan');
    await idle();
    const counts = (person: Conversation) => ['^Added', '^⏰', '^Your plan'].map((one) => person.matching(one).length);
    expect(everyone.map(counts)).toEqual(everyone.map(() => [1, 1, 1]));
  });

  test("keep a thread's messages in order, though some are turned away and some get no reply", async () => {
    const everyone = newPeople(6);
    const posts = new Map<string, number>();
    meddle = ({ name, person, side }) => {
      if (name !== 'chat.postMessage') return 'go';
      const turn = posts.get(person) ?? 0;
      posts.set(person, turn + 1);
      return turn % 7 !== 4 ? 'go' : side === 'before' ? 'refuse' : 'drop';
    };
    for (const person of everyone) await person.say('count');
    for (const person of everyone) await sees(person, '^number 15');
    await idle();

    const inOrder = Array.from({ length: 15 }, (_, index) => `number ${index + 1}`);
    for (const person of everyone) expect(person.matching('^number').map(({ text }) => text)).toEqual(inOrder);
    expect(replicasAt('step count/post').size).toBeGreaterThan(1);
  });

  test("go on with a killed one's tasks", async () => {
    const everyone = newPeople(9);
    const [victim] = stage.awake();
    const caught = new Set<string>();
    const killed = Promise.withResolvers<Order>();
    meddle = ({ name, side, pid, person }) => {
      if (name !== 'call todos.add' || side !== 'after' || pid !== victim.pid) return 'go';
      caught.add(person);
      return killed.promise;
    };
    for (const person of everyone) await person.say('add renew the passport');
    await until(() => caught.size > 0, 'a task on the first replica', PATIENCE_MS);
    const killedAt = performance.now();
    await victim.kill();
    killed.resolve('go');

    for (const person of everyone) await sees(person, '^Added.*#1');
    await idle();
    for (const person of everyone) {
      expect(person.matching('^Added')).toHaveLength(1);
      expect(new Set(writesOf(person).map(({ key }) => key)).size).toBe(1);
    }
    const resumed = [...caught].map((person) =>
      points.find((point) => point.person === person && point.pid && point.pid !== victim.pid && point.at > killedAt),
    );
    expect(resumed).not.toContain(undefined);
    const seconds = (Math.max(...resumed.map(({ at }) => at)) - killedAt) / 1000;
    console.log(`The killed replica's tasks went on elsewhere after ${seconds.toFixed(1)} s.`);
  });

  test('do not repeat a write when one freezes between recording it and sending it', async () => {
    const [person] = newPeople(1);
    const client = new pg.Client({ connectionString: stage.database.url });
    await client.connect();
    // The effect's commit waits for this lock, so that it goes through while its replica is frozen.
    let sleeperPid: number | undefined;
    meddle = async ({ name, side, pid }) => {
      if (name !== 'effect drill.open_ticket' || side !== 'before' || sleeperPid) return 'go';
      await client.query('begin; lock table effects in share mode');
      sleeperPid = pid;
      return 'go';
    };
    await person.command('/errand tool drill.open_ticket {"title": "once"}');
    await person.press(await sees(person, 'Approve'), 'Approve');
    const blocked = "select from pg_locks where not granted and relation = 'effects'::regclass";
    await until(async () => sleeperPid && (await client.query(blocked)).rowCount, 'the commit', PATIENCE_MS);
    const sleeper = stage.awake().find(({ pid }) => pid === sleeperPid);
    sleeper.freeze();
    await client.query('commit');
    await client.end();

    const question = await sees(person, 'cannot tell whether this happened');
    await until(() => person.press(question, 'Retry'), 'the click to reach a replica that is awake', PATIENCE_MS);
    await sees(person, '^Ran drill');
    sleeper.thaw();
    await sleeper.stop();
    expect(writesOf(person)).toHaveLength(1);
  });
});
