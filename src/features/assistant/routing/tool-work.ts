const VERB =
  /^\W*(?:(?:please|can you|could you),? )?(?:write|save|list|show|read|open|search|find|fetch|get|summari[sz]e|create|make|add|append|delete|remove|copy|move|run|call|use|check|close)\b|^请?(?:帮我)?(?:把|将|写|保存|列出|读|打开|搜索|查找|抓取|总结|创建|删除|运行|调用|使用)/i;
const FILES =
  /\w\.(?:md|txt|json|ya?ml|csv|log|pdf|docx|html)\b|\b(?:files? (?:in|under|named|called)|(?:the|a) (?:file|folder|directory))\b|\w (?:folder|directory)\b|文件夹|目录/i;
const SAYS_TODO = /\b(?:to-?dos?|remind(?:ers?)?|tasks?|my list)\b|待办|提醒|任务/i;
const MAX_LENGTH = 2000;

/**
 * The to-do rules take "write hello to notes.txt" for a chore. Where there are tools that could do it now, that reading
 * is a guess, and the model decides. The word "to-do" leaves no doubt.
 */
export function looksLikeToolWork(text: string, tools: () => string[]): boolean {
  if (text.length > MAX_LENGTH || !VERB.test(text) || SAYS_TODO.test(text)) return false;
  const names = tools();
  const has = (kind: RegExp): boolean => names.some((name) => kind.test(name));
  const said = text.toLowerCase();
  const isNamed = (name: string): boolean => {
    const [server, tool = ''] = name.toLowerCase().split('.');
    const spellings = [`${server}.${tool}`, `${server} server`, `${server} tool`, `${tool} tool`];
    return [...spellings, ...(tool.includes('_') ? [tool] : [])].some((spelling) => said.includes(spelling));
  };
  if (FILES.test(text) && has(/file/i)) return true;
  // Slack makes a link of a file's name too, but that one has a label.
  return (
    (/<https?:\/\/[^\s|>]+>/.test(text) && /fetch|summari|抓取|总结/.test(said) && has(/fetch/i)) || names.some(isNamed)
  );
}
