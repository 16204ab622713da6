const CHANGED =
  'set|added|created|saved|scheduled|deleted|removed|updated|sent|posted|published|closed|deployed|booked|marked|moved|renamed|filed';
const CLAIM = new RegExp(
  [
    `\\bI(?:['’]ve| have)?(?: (?:just|now|also|already|successfully))? (?:${CHANGED})\\b`,
    `\\bI(?:['’]ll| will) remind you\\b`,
    `\\b(?:your|the) (?:reminder|to-?do|task|file|ticket) (?:is|was|has been)(?: now| successfully)? (?:${CHANGED})\\b`,
    `^reminder (?:set|added|created)\\b`,
    '(?:我已经?|^(?:好的[，,！!] ?)?已经?|已经?[为帮给][你您])(?:[为帮给][你您])?(?:成功)?(?:设置|设好|添加|创建|保存|写入|删除|更新|发送|发布|安排)',
    '我会.{0,20}提醒[你您]',
  ].join('|'),
  'im',
);

/** Only decides whether a warning leads the answer. The receipt is there whatever the model says. */
export function claimsAChange(answer: string): boolean {
  return CLAIM.test(answer);
}
