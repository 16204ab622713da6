// What each provider refuses, as its documentation and its users report it.
import { fingerprint } from '../../src/lib/ids.ts';
import type { ModelRequest } from './model-server.ts';

/** How one server differs from others of its wire format. */
export type Trait =
  | 'groq'
  | 'deepseek'
  | 'gpt-5'
  | 'text-only'
  | 'flat-schemas'
  | 'refuses-stream'
  | 'refuses-stream-options'
  | 'ignores-stream';

/** The first rule that the request breaks. */
export function refusalOf(request: ModelRequest, traits: Trait[]): string | undefined {
  const own = { openai: chat, anthropic, responses, google }[request.provider];
  return [...common(request, traits), ...own(request, traits)].find(Boolean) || undefined;
}

/** Reasoning is good only for the model that wrote it, and Claude's only after the same prefix. */
export function signatureOf({ provider, model, body }, before = body.messages): string {
  const prefix = provider === 'anthropic' ? [body.system, body.tools, before] : [];
  const unmarked = JSON.stringify(prefix, (key, value) => (key === 'cache_control' ? undefined : value));
  return fingerprint([provider, model, JSON.parse(unmarked)]);
}

/** Every object inside a value. */
function nodes(value) {
  if (typeof value !== 'object' || value === null) return [];
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(nodes)];
}

function schemasOf({ tools = [] }) {
  return tools
    .flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool)
    .map((tool) => tool.input_schema ?? tool.parametersJsonSchema ?? tool.parameters);
}

function within(schema) {
  const inner = [Object.values(schema.properties ?? {}), schema.items, schema.anyOf, schema.oneOf, schema.allOf];
  return [schema, ...inner.flat().filter(Boolean).flatMap(within)];
}

function common({ body, tools, streamed, path, headers }, traits: Trait[]) {
  const parts = nodes(body.messages ?? body.input ?? body.contents);
  const calls = parts.flatMap((part) => {
    if (part.type === 'function') return { id: part.id, name: part.function.name };
    if (part.type === 'function_call') return { id: part.call_id, name: part.name };
    if (part.functionCall) return { id: part.functionCall.name, name: part.functionCall.name };
    return part.type === 'tool_use' ? part : [];
  });
  const called = calls.map(({ id }) => id).toSorted();
  const answered = parts
    .flatMap(
      (part) =>
        part.tool_call_id ??
        part.tool_use_id ??
        part.functionResponse?.name ??
        (part.type === 'function_call_output' ? part.call_id : []),
    )
    .toSorted();
  const badName = [...tools, ...calls.map(({ name }) => name)].find((name) => !/^[\w-]{1,64}$/.test(name));
  const schemas = schemasOf(body);
  const hasFile = parts.some(({ type, inlineData }) => inlineData || /^(?:input_)?(?:image|file|document)/.test(type));
  return [
    badName && `Invalid tool name ${badName}.`,
    called.join() !== answered.join() && `Calls ${called}, results ${answered}.`,
    schemas.some((schema) => schema.type !== 'object' || schema.anyOf || schema.oneOf || schema.allOf) &&
      "schema must have type 'object' and not have oneOf, allOf, or anyOf at the top level",
    schemas.flatMap(within).some(({ type, items }) => type === 'array' && !items) && 'array schema missing items',
    path.startsWith('/openai/') && !headers['api-key'] && 'Access denied due to missing subscription key.',
    traits.includes('flat-schemas') &&
      schemas.some((schema) =>
        within(schema)
          .slice(1)
          .some((inner) => inner.properties),
      ) &&
      'The schema is nested too deeply.',
    traits.includes('text-only') && hasFile && 'messages[1].content must be a string',
    traits.includes('refuses-stream') &&
      streamed &&
      "Unsupported value: 'stream' does not support true with this model.",
  ];
}

function chat({ body, model, path }, traits: Trait[]) {
  const own = body.messages.filter(({ role }) => role === 'assistant');
  const schemas = schemasOf(body).flatMap(within);
  return [
    (traits.includes('gpt-5') || path.startsWith('/openai/')) &&
      'max_tokens' in body &&
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    /^gpt-5\.6/.test(model) &&
      body.tools &&
      body.reasoning_effort !== 'none' &&
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. Use /v1/responses.`,
    traits.includes('refuses-stream-options') && body.stream_options && 'Unrecognized request argument: stream_options',
    traits.includes('groq') &&
      own.some((message) => 'reasoning_content' in message) &&
      "property 'reasoning_content' is unsupported",
    traits.includes('deepseek') &&
      own.some((message) => message.tool_calls && !message.reasoning_content) &&
      'The `reasoning_content` in the thinking mode must be passed back to the API.',
    // DeepSeek refuses the first of these, and llama.cpp fails on all.
    schemas.some(
      ({ pattern = '', maxLength, maxItems }) => /\\[0d]/.test(pattern) || maxLength >= 2000 || maxItems >= 2000,
    ) && 'failed to parse grammar',
  ];
}

function anthropic(request) {
  const { body } = request;
  const isStale = (message, index) =>
    nodes(message).some(
      ({ type, signature }) => type === 'thinking' && signature !== signatureOf(request, body.messages.slice(0, index)),
    );
  const blocks = nodes(body.messages);
  return [
    body.messages.some(isStale) && 'Invalid `signature` in `thinking` block',
    nodes(body).filter((node) => node.cache_control).length > 4 &&
      'A maximum of 4 blocks with cache_control may be provided.',
    blocks.some(({ type, text }) => type === 'text' && text === '') && 'text content blocks must be non-empty',
    blocks.some(({ type, id }) => type === 'tool_use' && !/^[\w-]+$/.test(id)) &&
      'tool_use.id: String should match pattern',
    schemasOf(body).some(({ properties = {} }) =>
      Object.keys(properties).some((name) => !/^[\w.-]{1,64}$/.test(name)),
    ) && 'input_schema.properties: Property keys should match pattern',
  ];
}

function responses(request) {
  const { input, store, tools = [] } = request.body;
  const thoughts = input.filter(({ type }) => type === 'reasoning');
  const lacksThought = ({ id = '' }) =>
    id.includes('_after_') && !thoughts.some((thought) => id.endsWith(`_after_${thought.id}`));
  return [
    store !== false && 'This organisation keeps no data, so store must be false.',
    input.some(({ type }) => type === 'item_reference') && 'Items are not persisted when `store` is set to false.',
    thoughts.some(({ encrypted_content }) => encrypted_content !== signatureOf(request)) &&
      'The encrypted content could not be verified.',
    input.some(lacksThought) && "An item was provided without its required 'reasoning' item.",
    tools.some(({ strict }) => strict !== false) && "Invalid schema: 'additionalProperties' is required to be false.",
  ];
}

function google(request) {
  const { body, model } = request;
  const schemas = schemasOf(body).flatMap((schema) => within(schema).slice(1));
  const unknown = ['propertyNames', 'exclusiveMinimum', 'const', '$ref'].find((name) =>
    schemas.some((schema) => name in schema),
  );
  const good = [undefined, signatureOf(request), 'skip_thought_signature_validator'];
  const firstCalls = body.contents.flatMap(({ parts }) => parts.find((part) => part.functionCall) ?? []);
  return [
    unknown && `Unknown name "${unknown}" at 'tools[0].function_declarations'`,
    schemas.some(({ type, properties = {} }) => type === 'object' && Object.keys(properties).length === 0) &&
      'function_declarations: properties should be non-empty for OBJECT type',
    schemas.some((schema) => schema.enum?.some((value) => typeof value !== 'string' || value === '')) &&
      'function_declarations: enum: only allowed for STRING type, and cannot be empty',
    nodes(body.contents).some(({ thoughtSignature }) => !good.includes(thoughtSignature)) &&
      'Corrupted thought signature.',
    /^gemini-3/.test(model) &&
      firstCalls.some((part) => !part.thoughtSignature) &&
      'Function call is missing a thought_signature.',
  ];
}
