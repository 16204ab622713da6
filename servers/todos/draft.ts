import { type Expression, type SqlBool, sql } from 'kysely';
import type { Db } from '../../src/core/database/schema.ts';
import { newId } from '../../src/lib/ids.ts';
import type { Access } from './access.ts';
import type { Asked, DigestSettings, Reversal, StoredTodo } from './contract/list.ts';
import { REPORTED_TODOS, type TodoChange } from './contract/tools.ts';
import { nextReminder, reminderBasis } from './reminder.ts';

export interface ListState {
  zone: string;
  lastNumber: number;
  /** Counts the writes. */
  revision: number;
  /** A channel's digest keeps the zone of whoever set it, so that setting it moves nobody's reminders. */
  digest: (DigestSettings & { zone?: string }) | null;
}

export interface Changed {
  /** The to-do that the stored timers were set for; null if it is new. */
  before: StoredTodo | null;
  after: StoredTodo;
}

/** A list as it was read, and what one write has done to it so far. Nothing here is stored until `saveDraft`. */
export class Draft {
  readonly id: string;
  readonly db: Db;
  readonly access: Access;
  readonly now: Date;
  readonly listBefore: Readonly<ListState>;
  readonly list: ListState;
  /** The change that this one reverses. */
  undoes: string | null = null;
  readonly #stored = new Map<number, StoredTodo>();
  readonly #written = new Map<number, StoredTodo>();
  readonly #reversal = new Map<number, Reversal[number]>();

  constructor(db: Db, access: Access, list: ListState, now: Date) {
    this.id = access.caller.idempotencyKey ?? newId();
    this.db = db;
    this.access = access;
    this.now = now;
    this.listBefore = list;
    this.list = { ...list };
  }

  /** The to-dos whose rows match, as this draft has them. */
  async load(condition: Expression<SqlBool>): Promise<StoredTodo[]> {
    const { rows } = await sql<{ todo: StoredTodo }>`
      select todo from todos where workspace = ${this.access.workspace} and list = ${this.access.list} and ${condition}
      order by number`.execute(this.db);
    for (const { todo } of rows) if (!this.#stored.has(todo.number)) this.#stored.set(todo.number, todo);
    return rows.map(({ todo }) => this.get(todo.number) ?? todo);
  }

  async loadNumbers(numbers: number[]): Promise<void> {
    await this.load(sql`number = any(${numbers}::integer[])`);
  }

  get(number: number): StoredTodo | undefined {
    return this.#written.get(number) ?? this.#stored.get(number);
  }

  /** An occurrence that is split off a series is not followed: its asker goes on following the series. */
  create(todo: Omit<StoredTodo, 'number' | 'revision' | 'createdAt'>, asked?: Asked): StoredTodo {
    this.list.lastNumber += 1;
    return this.change({
      ...todo,
      asked,
      number: this.list.lastNumber,
      revision: 0,
      createdAt: this.now.toISOString(),
    });
  }

  /** A change by a person, which Undo can reverse. */
  change(todo: StoredTodo): StoredTodo {
    const { number } = todo;
    const entry = this.#reversal.get(number) ?? {
      number,
      before: this.get(number) ?? null,
      revision: todo.revision + 1,
    };
    this.#reversal.set(number, entry);
    return this.put(this.signed({ ...todo, revision: entry.revision }));
  }

  /** On a channel's list, a to-do says who changed it last. */
  signed(todo: StoredTodo): StoredTodo {
    return this.access.shared ? { ...todo, changedBy: this.access.caller.person } : todo;
  }

  /** Stores a to-do with no new revision and nothing to undo. */
  put(todo: StoredTodo): StoredTodo {
    const stored = this.#stored.get(todo.number);
    const { zone } = this.list;
    const unchanged = stored && reminderBasis(stored, this.listBefore.zone) === reminderBasis(todo, zone);
    const written = { ...todo, remindAt: unchanged ? stored.remindAt : nextReminder(todo, zone, this.now) };
    this.#written.set(todo.number, written);
    return written;
  }

  /** Like `put`, for a change that only follows timers which have already moved. */
  putKeepingTimers(todo: StoredTodo): StoredTodo {
    this.#stored.set(todo.number, todo);
    return this.put(todo);
  }

  changed(): Changed[] {
    return [...this.#written.values()].map((after) => ({ before: this.#stored.get(after.number) ?? null, after }));
  }

  reversal(): Reversal | null {
    return this.#reversal.size > 0 ? [...this.#reversal.values()] : null;
  }

  report(todos: StoredTodo[]): TodoChange {
    const change = this.#reversal.size > 0 ? this.id : null;
    return { todos: todos.slice(0, REPORTED_TODOS), count: todos.length, change };
  }
}
