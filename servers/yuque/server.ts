import type { Caller } from '../../src/core/types/tool.ts';
import type { ServerNeeds } from '../common/built-server.ts';
import { createMcpServer, type McpServer, serveTool, type ToolCall } from '../common/mcp-server.ts';
import { Book } from './book.ts';
import { Contents } from './contents.ts';
import type { YuqueSettings } from './contract/settings.ts';
import { YUQUE_TOOLS } from './contract/tools.ts';
import { read, search } from './reading.ts';
import { recorderFor } from './record.ts';
import { createDraft, publish, type Writer, withdraw } from './writing.ts';

export function createYuqueServer(settings: YuqueSettings, needs: ServerNeeds): McpServer {
  const server = createMcpServer('yuque');
  const open = ({ signal }: ToolCall): Promise<Book> => Book.open(settings, signal);
  const contents = new Contents();
  let lastWrite: Promise<unknown> = Promise.resolve();

  /** A write looks before it acts, so two at once would both find nothing there. */
  function inTurn<Result>(
    caller: Caller | null,
    call: ToolCall,
    write: (writer: Writer) => Promise<Result>,
  ): Promise<Result> {
    const writing = lastWrite.then(async () => {
      call.signal.throwIfAborted();
      // Once begun it outlasts a cancellation, which would leave a document that is out and on no record.
      const book = await Book.open(settings, new AbortController().signal);
      return write({ book, contents, recorder: recorderFor(needs, caller) });
    });
    lastWrite = writing.catch(() => undefined);
    return writing;
  }

  serveTool(server, 'search', {
    ...YUQUE_TOOLS.search,
    idempotent: true,
    run: async (args, _caller, call) => search(await open(call), args),
  });
  serveTool(server, 'read', {
    ...YUQUE_TOOLS.read,
    idempotent: true,
    run: async (args, _caller, call) => read(await open(call), args),
  });
  serveTool(server, 'create_draft', {
    ...YUQUE_TOOLS.create_draft,
    idempotent: true,
    run: (args, caller, call) => inTurn(caller, call, ({ book }) => createDraft(book, args)),
  });
  serveTool(server, 'publish', {
    ...YUQUE_TOOLS.publish,
    idempotent: true,
    run: (args, caller, call) => inTurn(caller, call, (writer) => publish(writer, args, settings)),
  });
  serveTool(server, 'withdraw', {
    ...YUQUE_TOOLS.withdraw,
    idempotent: true,
    run: (args, caller, call) => inTurn(caller, call, (writer) => withdraw(writer, args)),
  });
  return server;
}
