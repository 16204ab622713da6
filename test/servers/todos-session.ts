import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { StoredTodo } from '../../servers/todos/contract/list.ts';
import type { NewTodo, TodoInput, TodoOutput, TodoQuery, TodoToolName } from '../../servers/todos/contract/tools.ts';
import { createTodosServer } from '../../servers/todos/index.ts';
import { type Database, openDatabase } from '../../src/core/database/index.ts';
import type { Db, TimersTable } from '../../src/core/database/schema.ts';
import { createLogger } from '../../src/core/logger.ts';
import { CALLER_META, type Caller, PROBLEM_META } from '../../src/core/types/tool.ts';
import { createTestDatabase, type TestDatabase } from '../support/database.ts';

export type Timer = Pick<TimersTable, 'key' | 'person' | 'dueAt' | 'action' | 'repeat'>;

/** Someone in Berlin, talking to the `todos` server. Each test has a new workspace and starts on Monday at 08:00. */
export class TodosSession {
  db!: Db;
  client!: Client;
  caller!: Caller;
  now = new Date();
  readonly members = new Set<string>();

  constructor() {
    let home: TestDatabase;
    let database: Database;
    let tests = 0;
    beforeAll(async () => {
      home = await createTestDatabase();
      database = await openDatabase(home.settings, createLogger('silent', []));
      this.db = database.db;
      this.client = await this.connect(this.db);
    });
    beforeEach(() => {
      tests += 1;
      this.caller = {
        workspace: `T${tests}`,
        person: 'UOWNER',
        zone: 'Europe/Berlin',
        channel: null,
        traceId: 'trace',
      };
      this.members.clear();
      this.at('2026-10-19T08:00:00+02:00');
    });
    afterAll(async () => {
      await this.client.close();
      await database.close();
      await home.drop();
    });
  }

  async connect(db: Db): Promise<Client> {
    const isMember = async (person: string, channel: string): Promise<boolean> =>
      this.members.has(`${person} ${channel}`);
    const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
    await createTodosServer({ db, clock: { now: () => this.now }, isMember }).connect(serverEnd);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(clientEnd);
    return client;
  }

  at(moment: string): void {
    this.now = new Date(moment);
  }

  async send(name: string, args: Record<string, unknown>, as: Partial<Caller> = {}): Promise<CallToolResult> {
    const _meta = { [CALLER_META]: { ...this.caller, ...as } };
    return (await this.client.callTool({ name, arguments: args, _meta })) as CallToolResult;
  }

  async call<Name extends TodoToolName>(
    name: Name,
    args: TodoInput<Name>,
    as?: Partial<Caller>,
  ): Promise<TodoOutput<Name>> {
    const result = await this.send(name, args, as);
    if (result.isError) throw new Error(JSON.stringify(result.content));
    return result.structuredContent as TodoOutput<Name>;
  }

  async problem<Name extends TodoToolName>(name: Name, args: TodoInput<Name>, as?: Partial<Caller>): Promise<unknown> {
    const result = await this.send(name, args, as);
    return result.isError && result._meta?.[PROBLEM_META];
  }

  async add(todo: Partial<NewTodo>): Promise<StoredTodo | undefined> {
    return (await this.call('add', { todos: [{ title: 'Water the plants', ...todo }] })).todos[0];
  }

  async todo(number: number): Promise<StoredTodo | undefined> {
    return (await this.call('list', { filter: { numbers: [number] } })).todos[0];
  }

  async titles(filter: TodoQuery = {}): Promise<string[]> {
    return (await this.call('list', { filter })).todos.map((todo) => todo.title);
  }

  timers(kind: string): Promise<Timer[]> {
    return this.db
      .selectFrom('timers')
      .select(['key', 'person', 'dueAt', 'action', 'repeat'])
      .where('key', 'like', `${kind}:${this.caller.workspace}:%`)
      .where('state', '=', 'pending')
      .orderBy('key')
      .execute();
  }

  /** When the pending timers of a kind are due, in UTC to the minute. */
  async dueTimes(kind: string): Promise<string[]> {
    return (await this.timers(kind)).map((timer) => timer.dueAt.toISOString().slice(0, 16));
  }

  /** Does to the pending timers of a kind what the timer loop does: ends them, or moves them on. */
  async fire(kind: string, next?: string): Promise<void> {
    await this.db
      .updateTable('timers')
      .set(next ? { dueAt: new Date(next) } : { state: 'sent' })
      .where('key', 'like', `${kind}:${this.caller.workspace}:%`)
      .where('state', '=', 'pending')
      .execute();
  }
}
