// A model of one layer in GGUF, for llama-server. It needs no download, and writes well-formed nonsense.

const TEMPLATE = String.raw`
{%- if tools %}{{ '<|im_start|>system\n<tools>' }}{%- for tool in tools %}{{ '\n' }}{{ tool | tojson }}{%- endfor %}
{{- '\n</tools>\nCall one as:\n<tool_call>\n{"name": NAME, "arguments": ARGUMENTS}\n</tool_call><|im_end|>\n' }}{%- endif %}
{%- for message in messages %}
{%- if message.role == 'tool' %}{{ '<|im_start|>user\n<tool_response>\n' + message.content + '\n</tool_response>' }}
{%- else %}{{ '<|im_start|>' + message.role + '\n' }}{%- if message.content %}{{ message.content }}{%- endif %}
{%- if message.tool_calls %}{%- for call in message.tool_calls %}
{{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' }}{{ call.function.arguments | tojson }}{{ '}\n</tool_call>' }}
{%- endfor %}{%- endif %}
{%- endif %}{{ '<|im_end|>\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{%- endif %}`.trim();

const WIDTH = 32;
const ALIGNMENT = 32;
const KIND = { normal: 1, unknown: 2, control: 3, added: 4, byte: 6 };
const TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
/** It leans to opening a call, and to closing whatever is open. */
const LEANINGS = { '\n': 8, '"': 7, '}': 7, ']': 7 };

/** A token, its kind, and its logit, which is the same after any text. */
const TOKENS: [string, number, number][] = [
  ['<unk>', KIND.unknown, -30],
  ['<s>', KIND.control, -30],
  ['<|im_end|>', KIND.control, 6],
  ['<|im_start|>', KIND.control, -30],
  ['<tool_call>', KIND.added, 8],
  ['</tool_call>', KIND.added, 0],
  ['\u2581', KIND.normal, -30],
  ...Array.from({ length: 256 }, (_, byte): [string, number, number] => [
    `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
    KIND.byte,
    // The server answers 500 to text that is not UTF-8.
    LEANINGS[String.fromCharCode(byte)] ?? (byte > 32 && byte < 127 ? 0 : -30),
  ]),
];

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const floats = (values: number[]) => Buffer.from(Float32Array.from(values).buffer);
const string = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const padded = (bytes: Buffer) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);
const list = (type: number, items: Buffer[]) => [uint32(TYPE.array), uint32(type), uint64(items.length), ...items];

function typed(value: string | number | boolean): Buffer[] {
  if (typeof value === 'string') return [uint32(TYPE.string), string(value)];
  if (typeof value === 'boolean') return [uint32(TYPE.bool), Buffer.of(Number(value))];
  return Number.isInteger(value) ? [uint32(TYPE.uint32), uint32(value)] : [uint32(TYPE.float32), floats([value])];
}

export function tinyModel(): Buffer {
  const settings = Object.entries({
    'general.architecture': typed('llama'),
    'llama.context_length': typed(131_072),
    'llama.embedding_length': typed(WIDTH),
    'llama.feed_forward_length': typed(WIDTH),
    'llama.block_count': typed(1),
    'llama.attention.head_count': typed(1),
    'llama.attention.layer_norm_rms_epsilon': typed(1e-5),
    'tokenizer.ggml.model': typed('llama'),
    'tokenizer.ggml.tokens': list(
      TYPE.string,
      TOKENS.map(([token]) => string(token)),
    ),
    'tokenizer.ggml.token_type': list(
      TYPE.int32,
      TOKENS.map(([, kind]) => uint32(kind)),
    ),
    'tokenizer.ggml.add_bos_token': typed(false),
    'tokenizer.ggml.add_space_prefix': typed(false),
    'tokenizer.chat_template': typed(TEMPLATE),
  });
  // The layer is all zeros and every token has one embedding, so a row of the output sums to its token's logit.
  const row = (value: number): number[] => Array(WIDTH).fill(value);
  const tensors: [string, number[][]][] = [
    ['token_embd', TOKENS.map(() => row(1))],
    ['output', TOKENS.map(([, , logit]) => row(logit / WIDTH))],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [name, [row(1)]]),
    ...['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name) => [
      `blk.0.${name}`,
      row(0).map(row),
    ]),
  ];
  const data = tensors.map(([, rows]) => floats(rows.flat()));
  const index = tensors.flatMap(([name, rows], at) => [
    ...[string(`${name}.weight`), uint32(2), uint64(WIDTH), uint64(rows.length)],
    ...[uint32(0), uint64(Buffer.concat(data.slice(0, at)).length)],
  ]);
  const header = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(settings.length)];
  const described = settings.flatMap(([key, value]) => [string(key), ...value]);
  return Buffer.concat([padded(Buffer.concat([...header, ...described, ...index])), ...data]);
}
