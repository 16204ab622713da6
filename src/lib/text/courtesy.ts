import { part, pattern } from './pattern.ts';

/** Courtesy and run-up before a request, which say nothing about what is wanted. */
const RUN_UP = part`
  (?:hey|hi|hello|ok|okay|oh|so|also|and|now|actually|yes|um|errand(?! list)|sorry|alexa|siri|cortana|
  (?<=hey |ok |okay )google)\b[,!:]{0,3}|(?:no|well),|please,?|
  pls|plz|kindly|just|
  (?:can|could|would|will) (?:you|u)(?: mind| be able to| possibly)?|do you mind|do you think you (?:can|could)|
  (?:is there (?:any|a) way|any chance|i was wondering if|i wonder if|
  it(?: would|'d) be (?:great|nice|helpful) if) you (?:can|could|would)|
  do me a favou?r and|why don't you|how about(?= adding| putting| setting| reminding)|
  i(?: would|'d) (?:like|love|appreciate) it if you(?: could| would)?|are you able to|is it possible (?:for you )?to|
  if you could|
  you (?:can|may|should)|
  i(?: need| want| would like|'d like|d like) (?:for )?you to|
  go ahead and|let'?s(?= (?:go ahead|add|put|set|make|take|remove|delete|clear|move|see|hear|mark))|you(?= take)|
  be sure to|help me(?: to)?`;

const CHINESE_RUN_UP = part`你好[,!]?|请你?(?![假客教求])|麻烦你?|帮我|帮忙|替我|能不能|能否|可不可以|你?可以|你能|那就|
  算了,|好的?,`;

export const OPENING_COURTESY = pattern`^(?:${RUN_UP} |${CHINESE_RUN_UP}){1,8}`;

export const CLOSING_COURTESY = pattern`
  (?:(?:,? (?:please|pls|plz|i would appreciate it)|[,.] (?:thanks|thank you|thx)|(?<=list|reminders?|that|it|
  dos?) (?:for me|thanks))[.!]?|,?(?:谢谢|好吗|好么|可以吗|行吗|吧)){1,3}[ .!?]{0,9}$`;

export const CLOSING_MARKS = /[ .!?]{1,9}$/;
