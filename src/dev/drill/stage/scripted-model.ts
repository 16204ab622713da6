import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { mapStrings } from '../../../lib/text/map-strings.ts';
import type { Witness } from '../point.ts';
import { type ModelRule, matcher } from '../scenario.ts';
import { type Loopback, serveHttp } from './loopback.ts';

/** Whose request this is, going by the word of theirs that it holds. */
export type ScriptFor = (prompt: string) => { person: string; id: string; rules: ModelRule[] } | undefined;

const JSON_TYPE = { 'content-type': 'application/json' };

/** An OpenAI-compatible model that answers by rule, and so gives a request that is sent again the same answer. */
export function startScriptedModel(witness: Witness, scriptFor: ScriptFor): Promise<Loopback> {
  /** Errand tries a failing model twice, so an outage has to last for the next request too. */
  const stillDown = new Set<string>();
  return serveHttp(async (request, response) => {
    const fail = (status: number, message: string): void =>
      void response.writeHead(status, JSON_TYPE).end(JSON.stringify({ error: { message } }));
    const prompt = textsIn(((await json(request)) as { messages?: unknown }).messages).join('\n');
    const script = scriptFor(prompt);
    const index = script?.rules.findIndex(({ when }) => matcher(when, script.id).test(prompt)) ?? -1;
    const rule = script?.rules[index];
    if (!script || !rule) return fail(400, 'No rule under "model" in the scenario fits this request.');

    const { person, id } = script;
    if (stillDown.delete(person)) return fail(500, 'The drill has the model down.');
    const order = await witness.reach({ person, kind: 'model', side: 'before', name: `model answer ${index + 1}` });
    if (order === 'drop') return void response.destroy();
    if (order === 'twice') stillDown.add(person);
    if (order !== 'go') return fail(500, 'The drill has the model down.');
    const personal = mapStrings(rule, (text) => text.replaceAll('{id}', id)) as ModelRule;
    response.writeHead(200, JSON_TYPE).end(JSON.stringify(completion(personal)));
  });
}

function textsIn(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [String(value ?? '')];
}

function completion({ text, json: value, call }: ModelRule): object {
  const called = call && { name: call.tool.replace('.', '__'), arguments: JSON.stringify(call.args) };
  const message = {
    role: 'assistant',
    content: text ?? (value === undefined ? null : JSON.stringify(value)),
    tool_calls: called ? [{ id: `call_${randomUUID()}`, type: 'function', function: called }] : [],
  };
  return { choices: [{ index: 0, finish_reason: call ? 'tool_calls' : 'stop', message }] };
}
