// A scripted reply in each wire format, as one body or as a stream.
import type { ServerResponse } from 'node:http';
import { signatureOf } from './model-rules.ts';
import type { ModelReply, ModelRequest } from './model-server.ts';

interface Wire {
  whole(text: string): object;
  /** The events of a stream, before, for and after its text. */
  opening: object[];
  piece(text: string): object;
  closing(text: string): object[];
}

let count = 0;

export async function respond(response: ServerResponse, request: ModelRequest, reply: ModelReply): Promise<void> {
  if (reply.hang) return;
  const { status = 200, retryAfter, usage = { input: 100, output: 20 } } = reply;
  const given = reply.json === undefined ? reply.text : JSON.stringify(reply.json);
  const pieces = reply.pieces ?? (given ? [given] : []);
  const text = pieces.filter((piece) => typeof piece === 'string').join('');
  const calls = (reply.calls ?? []).map(({ tool, args = {} }) => ({
    id: `call_${++count}`,
    name: tool.replace('.', '__'),
    input: args,
    written: typeof args === 'string' ? args : JSON.stringify(args),
  }));
  const answer = { ...reply, calls, usage, hasText: text !== '', signature: reply.thinking && signatureOf(request) };
  const wire = { openai: chat, anthropic, responses, google }[request.provider](request, answer);

  if (!request.streamed || status >= 400 || reply.raw !== undefined) {
    await Promise.allSettled(pieces);
    const failure = {
      type: 'error',
      error: { type: 'api_error', code: status, status: 'ERROR', message: given ?? 'Scripted failure.' },
    };
    const type = reply.raw?.match(/^(?:data|event):/) ? 'text/event-stream' : 'application/json';
    response
      .writeHead(status, { 'content-type': type, ...(retryAfter !== undefined && { 'retry-after': retryAfter }) })
      .end(reply.raw ?? JSON.stringify(status >= 400 ? failure : wire.whole(text)));
    return;
  }
  const emit = (event) =>
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  wire.opening.forEach(emit);
  try {
    for (const piece of pieces) await (typeof piece === 'string' ? emit(wire.piece(piece)) : piece);
  } catch {
    response.end();
    return;
  }
  wire.closing(text).forEach(emit);
  response.end(request.provider === 'openai' ? 'data: [DONE]\n\n' : '');
}

function chat({ model, body }, { calls, usage, truncated, thinking }): Wire {
  const finish_reason = truncated ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop';
  const tool_calls = calls.map(({ id, name, written }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: written },
  }));
  const counted = usage && {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    prompt_tokens_details: { cached_tokens: usage.cached },
  };
  const chunk = (delta: object, more = {}) => ({ id: 'chatcmpl-1', model, choices: [{ index: 0, delta, ...more }] });
  return {
    whole: (text) => ({
      id: 'chatcmpl-1',
      object: 'chat.completion',
      model,
      choices: [
        {
          index: 0,
          finish_reason,
          message: { role: 'assistant', content: text || null, reasoning_content: thinking, tool_calls },
        },
      ],
      usage: counted ?? undefined,
    }),
    opening: [chunk({ role: 'assistant', reasoning_content: thinking })],
    piece: (content) => chunk({ content }),
    closing: () => [
      ...tool_calls.map((call) => chunk({ tool_calls: [call] })),
      chunk({}, { finish_reason }),
      ...(counted && body.stream_options?.include_usage ? [{ choices: [], usage: counted }] : []),
    ],
  };
}

function anthropic({ model }, { calls, usage, truncated, thinking, signature, hasText }): Wire {
  const stop_reason = truncated ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  const { input = 0, output = 0, cached = 0 } = usage ?? {};
  const counted = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model, content: [], usage: counted };
  const start = (index: number, content_block: object) => ({ type: 'content_block_start', index, content_block });
  const delta = (index: number, given: object) => ({ type: 'content_block_delta', index, delta: given });
  const stop = (index: number) => ({ type: 'content_block_stop', index });
  const textAt = thinking ? 1 : 0;
  const callsAt = textAt + Number(hasText);
  return {
    whole: (text) => ({
      ...message,
      stop_reason,
      content: [
        ...(thinking ? [{ type: 'thinking', thinking, signature }] : []),
        ...(text ? [{ type: 'text', text }] : []),
        ...calls.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input })),
      ],
    }),
    opening: [
      { type: 'message_start', message },
      ...(thinking
        ? [
            start(0, { type: 'thinking', thinking: '' }),
            delta(0, { type: 'thinking_delta', thinking }),
            delta(0, { type: 'signature_delta', signature }),
            stop(0),
          ]
        : []),
      ...(hasText ? [start(textAt, { type: 'text', text: '' })] : []),
    ],
    piece: (text) => delta(textAt, { type: 'text_delta', text }),
    closing: () => [
      ...(hasText ? [stop(textAt)] : []),
      ...calls.flatMap(({ id, name, written }, index) => [
        start(callsAt + index, { type: 'tool_use', id, name, input: {} }),
        delta(callsAt + index, { type: 'input_json_delta', partial_json: written }),
        stop(callsAt + index),
      ]),
      { type: 'message_delta', delta: { stop_reason }, usage: counted },
      { type: 'message_stop' },
    ],
  };
}

function responses({ model, body }, { calls, usage, truncated, thinking, signature, hasText }): Wire {
  const { input = 0, output = 0, cached = 0 } = usage ?? {};
  const response = {
    id: 'resp_1',
    created_at: 1,
    model,
    incomplete_details: truncated ? { reason: 'max_output_tokens' } : null,
    usage: { input_tokens: input, input_tokens_details: { cached_tokens: cached }, output_tokens: output },
  };
  const encrypted_content = body.include?.includes('reasoning.encrypted_content') ? signature : null;
  const thoughts = thinking ? [{ type: 'reasoning', id: `rs_${++count}`, summary: [], encrypted_content }] : [];
  // An item's id ties it to the reasoning before it.
  const idOf = (kind: string) =>
    `${kind}_${++count}${thoughts[0]?.encrypted_content ? `_after_${thoughts[0].id}` : ''}`;
  const messageId = idOf('msg');
  const message = (text: string) => ({
    type: 'message',
    id: messageId,
    role: 'assistant',
    content: [{ type: 'output_text', text, annotations: [] }],
  });
  const made = calls.map(({ id, name, written }) => ({
    type: 'function_call',
    id: idOf('fc'),
    call_id: id,
    name,
    arguments: written,
    status: 'completed',
  }));
  const event = (stage: string, output_index: number, item: object) => ({
    type: `response.output_item.${stage}`,
    output_index,
    item,
  });
  const both = (index: number, item: object) => [event('added', index, item), event('done', index, item)];
  const textAt = thoughts.length;
  return {
    whole: (text) => ({ ...response, output: [...thoughts, ...(text ? [message(text)] : []), ...made] }),
    opening: [
      { type: 'response.created', response },
      ...thoughts.flatMap((item) => both(0, item)),
      ...(hasText ? [event('added', textAt, message(''))] : []),
    ],
    piece: (delta) => ({ type: 'response.output_text.delta', item_id: messageId, output_index: textAt, delta }),
    closing: (text) => [
      ...(hasText ? [event('done', textAt, message(text))] : []),
      ...made.flatMap((item, index) => both(textAt + Number(hasText) + index, item)),
      { type: truncated ? 'response.incomplete' : 'response.completed', response },
    ],
  };
}

function google(_request, { calls, usage, truncated, thinking, signature }): Wire {
  const usageMetadata = usage
    ? { promptTokenCount: usage.input, candidatesTokenCount: usage.output, cachedContentTokenCount: usage.cached }
    : undefined;
  const thoughts = thinking ? [{ text: thinking, thought: true }] : [];
  const made = calls.map(({ name, input }, index) => ({
    functionCall: { name, args: input },
    thoughtSignature: index === 0 ? signature : undefined,
  }));
  const chunk = (parts: object[], more = {}) => ({ candidates: [{ content: { role: 'model', parts }, ...more }] });
  const last = (parts: object[]) => ({
    ...chunk(parts, { finishReason: truncated ? 'MAX_TOKENS' : 'STOP' }),
    usageMetadata,
  });
  return {
    whole: (text) => last([...thoughts, ...(text ? [{ text }] : []), ...made]),
    opening: thoughts.map((thought) => chunk([thought])),
    piece: (text) => chunk([{ text }]),
    closing: () => [last(made)],
  };
}
