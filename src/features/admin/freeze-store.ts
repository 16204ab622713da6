import { type Db, type Identity, recordAudit, storableText, transact } from '../../index.ts';

/** While a workspace has a row, it makes no outside write. */
export interface FreezesTable {
  workspace: string;
  person: string;
  reason: string;
  since: Date;
}

/** An admin's order, given in one task. */
export interface Order extends Identity {
  taskId: string;
  at: Date;
}

export function findFreeze(db: Db, workspace: string): Promise<FreezesTable | undefined> {
  return db.selectFrom('freezes').selectAll().where('workspace', '=', workspace).executeTakeFirst();
}

export function freeze(db: Db, order: Order, reason: string): Promise<void> {
  const { workspace, person, at } = order;
  const row = { workspace, person, reason: storableText(reason), since: at };
  return obeyOnce(db, order, 'freeze', (trx) =>
    trx
      .insertInto('freezes')
      .values(row)
      .onConflict((conflict) => conflict.column('workspace').doUpdateSet(row))
      .execute(),
  );
}

export function unfreeze(db: Db, order: Order): Promise<void> {
  return obeyOnce(db, order, 'unfreeze', (trx) =>
    trx.deleteFrom('freezes').where('workspace', '=', order.workspace).execute(),
  );
}

/** A step that is run again after a crash must not undo a later order. */
function obeyOnce(db: Db, order: Order, subject: string, change: (trx: Db) => Promise<unknown>): Promise<void> {
  return transact(db, async (trx) => {
    const entry = { ...order, id: `${subject}:${order.taskId}`, action: 'admin', subject, detail: {} } as const;
    if (await recordAudit(trx, entry)) await change(trx);
  });
}

declare module '../../core/database/schema.ts' {
  interface Schema {
    freezes: FreezesTable;
  }
}
