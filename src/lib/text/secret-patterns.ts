export interface SecretPattern {
  kind: string;
  /** Global. If it has a group, it has the `d` flag too, and only the group is secret. */
  pattern: RegExp;
  accepts?(value: string): boolean;
  /** Only the word before it says that it is a secret. */
  guessed?: true;
}

/** What documentation and code put where a secret would be. */
const STAND_IN = /^[$<{%[(*•/~.]|^(?:your|my|the)[_-]|x{4}|\*{3}|\.{3}|…|^https?:|^process\.|^os\./i;

function isReal(value: string): boolean {
  return !STAND_IN.test(value);
}

function isRandom(value: string): boolean {
  return isReal(value) && /\d/.test(value) && /[a-z]/i.test(value);
}

function isPassword(value: string): boolean {
  return isReal(value) && /[\d!@#$%^&*+]/.test(value) && /[a-z]|^\d+$/i.test(value) && !/[([]|^\d+-[a-z]+$/.test(value);
}

// Each begins with a fixed word, at the start of a run of the characters that it goes on to read, or reads a bounded
// number of them. So no text is read more than a few times.
const ISSUED: [kind: string, shape: string][] = [
  ['Slack token', String.raw`(?:xox[a-z]|xapp)-[\w-]+`],
  ['Errand token', String.raw`errand_pat_[\da-f]+`],
  ['calendar address', String.raw`errand_cal_[\da-f]+`],
  ['GitHub token', String.raw`gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}`],
  ['GitLab token', String.raw`glpat-[\w-]{20,}`],
  ['AWS key', String.raw`(?:AKIA|ASIA)[A-Z\d]{16}\b`],
  ['Alibaba Cloud key', String.raw`LTAI[A-Za-z\d]{12,24}\b`],
  ['Google key', String.raw`AIza[\w-]{35,}|ya29\.[\w-]{20,}`],
  ['Stripe key', String.raw`[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}`],
  ['API key', String.raw`sk-(?:ant|proj|svcacct|or)-[\w-]{16,}|sk-[A-Za-z\d]{20,}`],
  ['API key', String.raw`(?:hf|npm|gsk)_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}|SG\.[\w-]{20,}\.[\w-]{20,}`],
  ['JSON web token', String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`],
];

// Not a bare number in JSON, which must stay valid.
const GIVEN = String.raw`(?!":[\d\-\{\[tfn])["'\x60*]{0,2}[ \t]{0,3}(?:[:=：]|\bis\b:?|[是为][:：]?)[ \t"'\x60*“]{0,5}`;
const VALUE = String.raw`[[!-~]--["'\x60\\,;<>]]`;
const KEY_NAME = String.raw`(?:api|access|secret|private|signing)[ _\-]?key|secret|(?<!(?:page|next|continuation|sync|cursor)[ _\-]?)token|密钥|令牌`;
const PASSWORD_NAME = String.raw`pass(?:word|wd|phrase|code)(?: (?:for|to|of)(?: [\w.\-]{1,30}){1,4}?)?|密码|密碼|口令`;

export const SECRET_PATTERNS: SecretPattern[] = [
  ...ISSUED.map(([kind, shape]) => ({
    kind,
    pattern: new RegExp(String.raw`(?:(?<![\w-])|(?<=\\[nrt]))(?:${shape})`, 'g'),
  })),
  { kind: 'console link', pattern: /\/console\/enter\/([\da-f]{48})/dg },
  { kind: 'sign-in link', pattern: /\/oauth\/[\w-]{1,64}\/start\/([\da-f]{48})/dg },
  { kind: 'Slack webhook', pattern: /https:\/\/hooks\.slack[\w-]{0,20}\.com\/[^\s"\\<>|]+/g },
  {
    kind: 'private key',
    // The end may have been cut off.
    pattern:
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:[^-"]|-(?!----)){0,8000}-----END [A-Z ]{0,50}-----|(?:(?:\s|\\[rn]){1,20}[A-Za-z\d+/=]{16,}){0,200})/g,
  },
  { kind: 'password', pattern: /:\/\/[^\s:/@"\\]{0,200}:([^\s/@"\\]{1,200})@/dg },
  { kind: 'token', pattern: /\b(?:Bearer|Authorization: Basic) ([\w.~+/=-]{16,})/dgi, accepts: isRandom },
  {
    kind: 'token',
    pattern: new RegExp(String.raw`(?:${KEY_NAME})${GIVEN}([\w+\/=.~\-]{15,500}[\w+\/=])`, 'dgiv'),
    accepts: isRandom,
    guessed: true,
  },
  {
    kind: 'password',
    pattern: new RegExp(`(?:${PASSWORD_NAME})${GIVEN}(${VALUE}{5,200}[${VALUE}--[.\\)]])`, 'dgiv'),
    accepts: isPassword,
    guessed: true,
  },
];
