/** The word for a day that is marked but worked, in the languages of Google's and others' holiday feeds. */
const OBSERVANCE =
  /^(?:observances?|not a public holiday|gedenktage?|celebraci[oó]n|comemora[cç][aã]o|data comemorativa|ricorrenza|journée d.observance|祭日|記念日|기념일|纪念日|紀念日)(?!\p{L})/iu;
/** Google follows its word for an observance with how to hide them: "Settings > Holidays in …". */
const HOW_TO_HIDE = /\bto hide\b|隐藏|隱藏|非表示|숨기|Google.{0,80}>/i;
const DAY_OFF = /^(?:public|bank|national|federal|statutory|legal) holidays?$/i;
const TAGGED = /[([]observance[)\]]/i;
const MAX_LENGTH = 500;

/** Whether a feed says that people work on the day of this event. */
export function isObservance(summary: string, description: string, categories: string[]): boolean {
  const [kind = '', ...advice] = description.slice(0, MAX_LENGTH).split('\n');
  if ([kind, ...categories].some((text) => DAY_OFF.test(text.trim()))) return false;
  return (
    [kind, ...categories].some((text) => OBSERVANCE.test(text.trim())) ||
    HOW_TO_HIDE.test(advice.join(' ')) ||
    TAGGED.test(summary)
  );
}
