import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** A call, or an answer whose `rest` is held back until it resolves. */
export type Turn = { tool: string; args: object } | { words: string; rest: Promise<unknown> };

export interface Asked {
  /** The tools and then the messages, as JSON: the order in which providers cache them. */
  prompt: string;
  answeredAt: number;
}

export type InstantModel = Awaited<ReturnType<typeof startInstantModel>>;

/** An OpenAI-compatible model that streams its turns in order, with no delay. */
export async function startInstantModel() {
  let turns: Turn[] = [];
  let asked: Asked[] = [];
  const server = createServer(async (request, response) => {
    const { tools, messages } = (await json(request)) as { tools: object[]; messages: object[] };
    const turn = turns[asked.length];
    if (!turn) return void response.writeHead(400).end();
    const emit = (delta: object, finish_reason?: string): void =>
      void response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
    const prompt = [...tools, ...messages].map((item) => JSON.stringify(item)).join('\n');
    asked.push({ prompt, answeredAt: performance.now() });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if ('tool' in turn) {
      const called = { name: turn.tool, arguments: JSON.stringify(turn.args) };
      emit(
        { tool_calls: [{ index: 0, id: `call_${asked.length}`, type: 'function', function: called }] },
        'tool_calls',
      );
    } else {
      emit({ role: 'assistant', content: turn.words });
      await turn.rest;
      emit({ content: 'That is all.' }, 'stop');
    }
    response.end('data: [DONE]\n\n');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  return {
    env: {
      ERRAND_MODEL: 'openai/instant',
      ERRAND_MODEL_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    },
    /** The list that it returns fills as the model is asked. */
    will(next: Turn[]): Asked[] {
      turns = next;
      asked = [];
      return asked;
    },
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
