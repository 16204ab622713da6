import type { z } from 'zod';
import type { Clock } from '../../src/core/clock.ts';
import type { Db } from '../../src/core/database/schema.ts';
import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { createMcpServer, type McpServer, serveTool } from '../common/mcp-server.ts';
import { type Access, checkAccess, type IsMember } from './access.ts';
import { checkAssignees } from './assignments.ts';
import { add, archive, catchUp, complete, edit, pause, remove, skip, snooze } from './changes.ts';
import { TODO_TOOLS, type TodoArguments, type TodoOutput, type TodoToolName } from './contract/tools.ts';
import { configure, readSettings } from './digest-settings.ts';
import type { Draft } from './draft.ts';
import { importTodos } from './import.ts';
import { listTodos } from './list-todos.ts';
import { listReader } from './read-lists.ts';
import { undo } from './undo.ts';
import { writeList } from './write-list.ts';

export interface TodosServerOptions {
  db: Db;
  clock: Clock;
  isMember: IsMember;
}

export function createTodosServer({ db, clock, isMember }: TodosServerOptions): McpServer {
  const server = createMcpServer('todos');
  const store = { db, clock, readList: listReader(db) };

  function serve<Name extends TodoToolName>(
    name: Name,
    run: (access: Access, args: TodoArguments<Name>) => Promise<TodoOutput<Name>>,
  ): void {
    serveTool<z.ZodObject, z.ZodObject>(server, name, {
      ...TODO_TOOLS[name],
      idempotent: true,
      run: async (input, caller) => {
        // The SDK has parsed it with this tool's schema.
        const args = input as TodoArguments<Name>;
        return run(await checkAccess(caller, args.list ?? null, isMember), args);
      },
    });
  }

  function serveWrite<Name extends TodoToolName>(
    name: Name,
    change: (draft: Draft, args: TodoArguments<Name>) => Promise<TodoOutput<Name>> | TodoOutput<Name>,
  ): void {
    serve(name, async (access, args) => {
      const { todos, edits } = args as Partial<TodoArguments<'add'> & TodoArguments<'edit'>>;
      await checkAssignees(access, todos ?? edits ?? [], isMember);
      return writeList(store, access, name, (draft) => change(draft, args));
    });
  }

  serve('list', (access, args) => listTodos(db, access, args, clock.now()));
  serveWrite('add', add);
  serveWrite('import', importTodos);
  serveWrite('edit', edit);
  serveWrite('complete', complete);
  serveWrite('skip', skip);
  serveWrite('snooze', snooze);
  serveWrite('pause', pause);
  serveWrite('catch_up', catchUp);
  serveWrite('archive', archive);
  serveWrite('delete', remove);
  serveWrite('undo', undo);
  serve('settings', (access) => readSettings(db, access, clock.now()));
  serveWrite('configure', configure);
  return server;
}

export function build({ bot, clock }: ServerNeeds): BuiltServer | null {
  if (!bot) return null;
  // Each of these can be undone, so none asks first.
  const waived = ['add', 'edit', 'complete', 'skip', 'snooze', 'pause', 'catch_up', 'archive', 'undo', 'configure'];
  return {
    server: createTodosServer({ db: bot.db, clock, isMember: bot.chat.isMember }),
    waived,
    internal: true,
    personal: true,
    onlyEchoes: ['add'],
    notForAgents: ['import', 'catch_up'],
  };
}
