import type { Tool } from '../tools/mcp/tool.ts';

const COMMON = new Set(
  'the and for with that this from what which are was can you your all any its not has have how who into out'.split(
    ' ',
  ),
);
/** A word of a tool's name says more than one of its description. */
const NAME_WEIGHT = 3;

function wordsIn(text: string): Set<string> {
  const words =
    text
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .replace(/(?<=\b[a-z]{1,2})-(?=[a-z])/g, '')
      .match(/[a-z\d]{3,}|\p{Script=Han}{2}/gu) ?? [];
  return new Set(
    words.filter((word) => !COMMON.has(word)).map((word) => word.replace(/(?<=.{3})(?:ing|ed|es|e|s)$/, '')),
  );
}

/** The tools that share words with the text, the likeliest first. A word counts for more the fewer tools have it. */
export function searchTools(tools: Tool[], text: string, { byName = false } = {}): Tool[] {
  const wanted = [...wordsIn(text.slice(0, 2000))];
  const described = tools.map((tool) => ({
    tool,
    name: wordsIn(tool.name),
    about: wordsIn(tool.description.slice(0, 1000)),
  }));
  const rarity = wanted.map((word) =>
    Math.log(1 + tools.length / (described.filter(({ name, about }) => name.has(word) || about.has(word)).length || 1)),
  );
  return described
    .filter(({ name }) => !byName || wanted.some((word) => name.has(word)))
    .map(({ tool, name, about }) => {
      const weights = wanted.map(
        (word, index) => (rarity[index] ?? 0) * (name.has(word) ? NAME_WEIGHT : Number(about.has(word))),
      );
      return { tool, score: weights.reduce((sum, weight) => sum + weight, 0) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

/** A tool's group is its server. */
export function groupOf({ name }: Tool): string {
  return name.slice(0, name.indexOf('.'));
}
