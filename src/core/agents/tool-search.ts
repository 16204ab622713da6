import type { Tool } from '../tools/mcp/tool.ts';

const COMMON = new Set(
  'the and for with that this from what which are was can you your all any its not has have how who into out'.split(
    ' ',
  ),
);
/** A word of a tool's name says more than one of its description. */
const NAME_WEIGHT = 3;
const RARE = 4;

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

/**
 * The tools that share words with the text, the likeliest first, down to half the best score. A word counts for more the
 * fewer tools have it. With `sure`, one word must be in the name, and be rare or have a second beside it.
 */
export function searchTools(tools: Tool[], text: string, { sure = false } = {}): Tool[] {
  const described = tools.map((tool) => ({
    tool,
    name: wordsIn(tool.name),
    about: wordsIn(tool.description.slice(0, 1000)),
  }));
  const wanted = [...wordsIn(text.slice(0, 2000))].map((word) => ({
    word,
    holders: described.filter(({ name, about }) => name.has(word) || about.has(word)).length,
  }));
  const scored = described.map(({ tool, name, about }) => {
    const shared = wanted.filter(({ word }) => name.has(word) || about.has(word));
    const isSure = shared.some(({ word, holders }) => name.has(word) && (holders <= RARE || shared.length > 1));
    const weights = shared.map(
      ({ word, holders }) => Math.log(1 + tools.length / holders) * (name.has(word) ? NAME_WEIGHT : 1),
    );
    return { tool, score: sure && !isSure ? 0 : weights.reduce((sum, weight) => sum + weight, 0) };
  });
  const best = Math.max(...scored.map(({ score }) => score));
  return scored
    .filter(({ score }) => score > 0 && score >= best / 2)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

/** A tool's group is its server. */
export function groupOf({ name }: Tool): string {
  return name.slice(0, name.indexOf('.'));
}
