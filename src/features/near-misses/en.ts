export const nearMissesEn = {
  didYouMean: (titles: string[]) => `Did you mean ${titles.map((title) => `“${title}”`).join(' or ')}?`,
  leftOut: (words: string) => `That leaves out “${words}”.`,
  later: (time: string, title: string) => `On ${time}: ${title}`,
  nothingRan: 'Nothing has been run.',
};
