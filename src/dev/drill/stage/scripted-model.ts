import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { mapStrings } from '../../../lib/text/map-strings.ts';
import type { Order, Witness } from '../point.ts';
import { type ModelRule, matcher } from '../scenario.ts';
import { type Loopback, serveHttp } from './loopback.ts';

/** Whose request this is, going by the word of theirs that it holds. */
export type ScriptFor = (prompt: string) => { person: string; id: string; rules: ModelRule[] } | undefined;

const JSON_TYPE = { 'content-type': 'application/json' };
/** Time for Errand to put the first words in Slack, so that faults find a stream open. */
const MID_ANSWER_MS = 1000;

/** An OpenAI-compatible model that answers by rule, and so gives a request that is sent again the same answer. */
export function startScriptedModel(witness: Witness, scriptFor: ScriptFor): Promise<Loopback> {
  /** Errand tries a failing model twice, so an outage has to last for the next request too. */
  const stillDown = new Set<string>();
  return serveHttp(async (request, response) => {
    const fail = (status: number, message: string): void =>
      void response.writeHead(status, JSON_TYPE).end(JSON.stringify({ error: { message } }));
    const { messages, stream } = (await json(request)) as { messages?: unknown; stream?: boolean };
    const prompt = textsIn(messages).join('\n');
    const script = scriptFor(prompt);
    const index = script?.rules.findIndex(({ when }) => matcher(when, script.id).test(prompt)) ?? -1;
    const rule = script?.rules[index];
    if (!script || !rule) return fail(400, 'No rule under "model" in the scenario fits this request.');

    const { person, id } = script;
    if (stillDown.delete(person)) return fail(500, 'The drill has the model down.');
    const reach = (name: string): Promise<Order> => witness.reach({ person, kind: 'model', side: 'before', name });
    const order = await reach(`model answer ${index + 1}`);
    if (order === 'drop') return void response.destroy();
    if (order === 'twice') stillDown.add(person);
    if (order !== 'go') return fail(500, 'The drill has the model down.');
    const personal = mapStrings(rule, (text) => text.replaceAll('{id}', id)) as ModelRule;
    const answer = completion(personal);
    if (stream) return streamAnswer(response, answer, () => reach(`the rest of model answer ${index + 1}`));
    response.writeHead(200, JSON_TYPE).end(JSON.stringify({ choices: [answer] }));
  });
}

function textsIn(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [String(value ?? '')];
}

interface Completion {
  index: 0;
  finish_reason: 'tool_calls' | 'stop';
  message: { role: 'assistant'; content: string | null; tool_calls: object[] };
}

function completion({ text, json: value, call, calls = [] }: ModelRule): Completion {
  const tool_calls = [...(call ? [call] : []), ...calls].map(({ tool, args }, index) => ({
    index,
    id: `call_${randomUUID()}`,
    type: 'function',
    function: { name: tool.replace('.', '__'), arguments: JSON.stringify(args) },
  }));
  const content = text ?? (value === undefined ? null : JSON.stringify(value));
  const finish_reason = tool_calls.length > 0 ? 'tool_calls' : 'stop';
  return { index: 0, finish_reason, message: { role: 'assistant', content, tool_calls } };
}

/** Text comes in two halves, with a point between them. A fault there cuts the stream off. */
async function streamAnswer(
  response: ServerResponse,
  { finish_reason, message }: Completion,
  reachMiddle: () => Promise<Order>,
): Promise<void> {
  const emit = (choice: object): void =>
    void response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
  const text = message.content ?? '';
  const middle = text.indexOf(' ', text.length / 2) + 1;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (middle > 0) {
    emit({ delta: { role: message.role, content: text.slice(0, middle) } });
    await sleep(MID_ANSWER_MS);
    if ((await reachMiddle()) !== 'go') return void response.destroy();
  }
  emit({ delta: { ...message, content: text.slice(middle) }, finish_reason });
  response.end('data: [DONE]\n\n');
}
