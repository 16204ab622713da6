export { loadCorpus } from './corpus.ts';
export { evaluateLanguage } from './language.ts';
export { formatReport } from './report.ts';
