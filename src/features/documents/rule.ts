import type { Db, Rule } from '../../index.ts';
import { runsOfLastReport } from '../experiments/last-report.ts';
import { chooseDocument } from './language/document-choice.ts';

export function documentsRule(db: Db): Rule {
  return async (utterance) => {
    const { text, files, now, person, addressed, thread } = utterance;
    const uploads = files.map(({ name }) => name);
    const choice = addressed ? chooseDocument(text, uploads, now, person.zone) : null;
    if (!choice) return null;
    const { workflow, sure, review } = choice;
    const input = { text, files };
    if (!review || (sure && (review.names.length > 0 || !thread))) return { workflow, input };

    const { names } = review;
    const offered = await runsOfLastReport(db, utterance);
    if (names.length === 0 && offered) return { workflow, input: { ...offered, ...input } };
    const known = offered?.runs.map((name) => name.toLowerCase()) ?? [];
    const areRuns = names.length > 0 && names.every((name) => known.includes(name.toLowerCase()));
    return sure || areRuns ? { workflow, input } : null;
  };
}
