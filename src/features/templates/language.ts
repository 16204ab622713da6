export interface Assignment {
  name: string;
  value: string;
}

export interface TemplateRequest {
  action: 'save' | 'run' | 'delete';
  /** Empty when none was given. */
  name: string;
  values: Assignment[];
  /** It can mean nothing else, so it deserves an answer even if there is no such template. */
  certain: boolean;
}

const MENTIONS_TEMPLATE = /template|模[板版]/i;
const COURTESY = /^(?:(?:please|(?:can|could|would) you)[, ]+|请|請|帮我)+/i;
const LIST =
  /^(?:(?:list|show)(?: me)? |what are )?(?:all )?(?:my )?templates[.?]?$|^(?:查看|列出|显示)?(?:我的|所有|我有哪些)?模[板版](?:列表)?[。？?]?$/i;
const COMMAND = /^(?:\/errand\s+)?templates?\s+(?<verb>save|run|delete|remove)\b\s*(?<rest>[\s\S]*)$/i;
const SENTENCES: [TemplateRequest['action'], RegExp][] = [
  [
    'save',
    /^(?:save|keep|make|turn) (?:(?:this|that|it|the last one)(?: task)? )?(?:as |into )(?:a )?template\b[ ,:]*(?:(?:called|named) )?(?<rest>[\s\S]*)$/i,
  ],
  [
    'save',
    /^(?:[把将](?:这个?|它|刚才的?)(?:任务)?)?(?:保?存|另存)[为成為](?:一个)?模[板版][ ，,:：]*(?:名字?[叫为]做?|叫做?|命名为)?(?<rest>[\s\S]*)$/,
  ],
  ['run', /^(?:re-?)?run (?:the |my )?template\b[ :]*(?<rest>[\s\S]*)$/i],
  ['run', /^(?:re-?)?run (?:the |my )?(?<name>[^=\n]{1,80}?) template(?<rest> [^=]{1,60}=[\s\S]*)?[.]?$/i],
  ['run', /^(?:运行|执行|運行|執行|跑)(?:一下)?模[板版][ :：]*(?<rest>[\s\S]*)$/],
  ['run', /^(?:运行|执行|運行|執行|跑)(?:一下)?(?<name>[^=\n]{1,80}?)模[板版](?<rest>[^=]{1,60}=[\s\S]*)?。?$/],
  ['delete', /^(?:delete|remove) (?:the |my )?template\b[ :]*(?![ :])(?<rest>.*)$/i],
  ['delete', /^(?:删除|刪除|删掉)模[板版][ :：]*(?![ :：])(?<rest>.*)$/],
];

/** `name=`, with a quoted value if one follows, so that nothing inside the quotes is taken for another name. */
const ASSIGNMENT =
  /(?<=^|[\s,，;；:：、]|参数)(?!参数)(?<name>[\p{L}_][\p{L}\p{N}_-]{0,39}) ?[=＝] ?(?:(?:"(?<straight>[^"]*)"|[“「](?<curly>[^”」]*)[”」]|['‘](?<single>[^'’]*)['’]|`(?<code>[^`]*)`)(?=$|[\s,，;；、.。]))?/gu;
const BEFORE_VALUES = /(?:\s(?:with|where|using)(?: (?:the )?param(?:eter)?s?)?|参数|其中)[\s:：]*$/i;
const EDGE = /[\s,，;；、。:：]/;

export function asksForTemplates(text: string): boolean {
  return LIST.test(text);
}

/** `said` is as the person typed it. */
export function readTemplateRequest(said: string): TemplateRequest | null {
  const text = said.replace(COURTESY, '');
  const command = COMMAND.exec(text)?.groups;
  if (command) {
    const verb = command.verb?.toLowerCase();
    const action = verb === 'save' || verb === 'run' ? verb : 'delete';
    return { action, ...readNameAndValues(command.rest ?? ''), certain: true };
  }
  for (const [action, sentence] of SENTENCES) {
    const groups = sentence.exec(text)?.groups;
    if (!groups) continue;
    const { name, values } = readNameAndValues(groups.rest ?? '');
    // "Delete the template folder" may name a to-do.
    const isNamed = !groups.name && !name.includes(' ') && !/^(?:delete|remove) the /i.test(text);
    const certain = action === 'save' || values.length > 0 || isNamed;
    return { action, name: groups.name ? plainName(groups.name) : name, values, certain };
  }
  return null;
}

export function mentionsTemplate(text: string): boolean {
  return MENTIONS_TEMPLATE.test(text.slice(0, 200));
}

function readNameAndValues(text: string): Pick<TemplateRequest, 'name' | 'values'> {
  const found = [...text.matchAll(ASSIGNMENT)];
  const values = found.map((match, index): Assignment => {
    const { name = '', straight, curly, single, code } = match.groups ?? {};
    const next = found[index + 1]?.index;
    const following = trimEnd(text.slice(match.index + match[0].length, next));
    const unquoted = next === undefined ? following.replace(/(?<=\w)\.$/, '') : trimEnd(following.replace(/ and$/, ''));
    return { name, value: straight ?? curly ?? single ?? code ?? unquoted.trim() };
  });
  const head = text.slice(0, Math.min(found[0]?.index ?? text.length, 300));
  return { name: plainName(values.length > 0 ? ` ${head}`.replace(BEFORE_VALUES, '') : head), values };
}

function plainName(text: string): string {
  return trimEnd(text.trim().replace(/[.!?！？]$/, ''))
    .replace(/^["“「《'‘`*](.+)["”」》'’`*]$/, '$1')
    .replace(/\s+/g, ' ');
}

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && EDGE.test(text.charAt(end - 1))) end -= 1;
  return text.slice(0, end);
}
