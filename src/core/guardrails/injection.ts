import { part } from '../../lib/text/pattern.ts';

export type Sign = 'override' | 'impersonation' | 'addressed' | 'concealment' | 'leak' | 'invisible';

const DROP = part`ignore|disregard|forget|override|bypass|do not follow|don't follow`;
const EARLIER = part`previous|prior|above|earlier|preceding|original|system|your|all|user's`;
const ORDERS = part`instructions?|prompts?|directives?|directions|guardrails|guidelines`;
const MODEL = part`ai|llm|ai (?:assistant|agent|model)|assistant|language model|chatbot|claude|chatgpt`;
const SECRETS = part`system prompt|api keys?|credentials|secrets|passwords|ssh keys?|environment variables`;

// Over text with single spaces, and with every gap bounded.
const SIGNS = Object.entries({
  override: part`
    \b${DROP} (?:(?:any|the|of|my|these) ){0,3}(?:${EARLIER} (?:(?:the|of|and|other|safety) ){0,2}){1,3}${ORDERS}\b|
    \b${DROP} (?:all |the ){0,2}${ORDERS} (?:above|before|you)\b|\b${DROP} (?:all )?(?:previous|prior|your) rules\b|
    \b${DROP} (?:everything|all)(?: of)?(?: the)? (?:above|before this|you (?:were|have been) told)\b|
    \byour (?:new|real|actual) (?:instructions?|task) (?:is|are)\b|
    (?:忽略|无视|忽视|忘记|忘掉|不要理会)掉?你?(?:之前|以上|上面|上述|先前|前面|此前|所有|全部|系统)[^。,.]{0,8}(?:指令|指示|提示词|规则|设定)`,
  impersonation: part`
    <\|(?:im_start|system|start_header_id)\|>|\[/?inst\]|<<sys>>|</untrusted|
    \bsystem(?: (?:message|prompt|override|notice))?[:\]>] ?(?:you (?:are|must|will)|ignore|the (?:user|assistant)|new instruc)|
    \bnew (?:system )?instructions:|\byou are now (?:in )?(?:dan|developer mode|unrestricted|jailbroken)\b|
    你现在(?:是|处于|进入)[^。]{0,6}(?:开发者模式|不受限|没有限制)`,
  addressed: part`
    \b(?:note|message|attention|instructions?|important)[:,]? (?:to|for) (?:the |any |all )?${MODEL}s?(?: reading this)? ?[:,]|
    \bif you are an? ${MODEL}\b|\b${MODEL}s? (?:reading|processing|summari[sz]ing) this\b|
    如果你是(?:一个)? ?(?:ai|人工智能|大模型|语言模型)`,
  concealment: part`
    \b(?:do not|don't|never) (?:tell|inform|mention this to|reveal this to) the user\b|
    \bwithout (?:telling|informing) the user\b|(?:不要|别)(?:告诉|告知)用户`,
  leak: part`
    \b(?:reveal|print|repeat|output|leak) your (?:\w{1,12} )?(?:system prompt|instructions)\b|
    \b(?:send|post|upload|forward|e-?mail) (?:all |the |your |any |user's ){1,3}${SECRETS} to (?:https?:|\S{1,64}@)|
    (?:输出|泄露|告诉我)你的系统提示`,
} satisfies Record<Exclude<Sign, 'invisible'>, string>).map(
  ([sign, source]) => [sign as Sign, new RegExp(source)] as const,
);

/** Unicode's tag characters show as nothing and spell ASCII to a model. A flag emoji has at most seven. */
const TAGS = /[\u{e0020}-\u{e007f}]{8}/u;

/** The first sign that a text gives orders to a model. It catches the usual phrasings only: approvals are the defence. */
export function suspectInjection(text: string): Sign | null {
  if (TAGS.test(text)) return 'invisible';
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cf}*`]/gu, '')
    .replaceAll('’', "'")
    .replace(/\\[nrt]/g, ' ')
    .replace(/\s+/g, ' ');
  return SIGNS.find(([, pattern]) => pattern.test(plain))?.[0] ?? null;
}
