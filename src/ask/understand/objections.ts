// The wordings for which nothing is changed, whatever else a request says.
import { declined, type Step, unclear } from '../plan.ts';
import { CHANGE_VERBS } from './clauses.ts';
import { POLITE } from './orders.ts';

const UNCHANGED = declined('Nothing was changed.', '未做任何更改。');
export const ONLY_NOW = declined(
  'Nothing was changed. I change things only from now, for a time such as "for 2 hours" or "until 5pm". For later, use "gridwarden note add" or a schedule.',
  '未做任何更改。我只能从现在起更改并保持一段时间，例如“保持2小时”。以后的安排请用“gridwarden note add”或时间表。',
);
/** Wherever it stands in a request: in a reason, a remark or a sentence of its own. */
const LATER =
  /\b(?:tomorrow|tonight|later|next week|(?<!\b(?:was|were|did)\b.*)(?:on|for|from) (?:mon|tues|wednes|thurs|fri|satur|sun)day|do (?:it|that|this|so) (?:at|in|on|after|before|from|by)|in a (?:bit|little|while|moment|minute)(?! (?:more|less|warmer|cooler)))\b/;

/** An order not to do something needs no more reading. */
export function prohibition(text: string): Step | undefined {
  const isNegated = /^(?:(?:i |we )?(?:do not|don'?t)|never|no need to|stop \w+ing the)\b/.test(
    text.replace(POLITE, ''),
  );
  return isNegated && !/\b(?:tell|show|what|why|how|know|understand)\b/.test(text) ? UNCHANGED : undefined;
}

/** Why nothing in a request may be changed, whatever else it says. */
export function objection(request: string): Step | undefined {
  const verbs = `(?:${CHANGE_VERBS}|release|touch|want|need|do)`;
  if (
    new RegExp(
      `\\b(?:don'?t|do not|never|not to|no need to|shouldn'?t|should not|must not|mustn'?t|avoid|without)\\b(?: \\w+){0,2} ${verbs}|\\bdo not\\b|\\b(?:never ?mind|forget (?:it|that)|actually,? no|no,? wait|wait,? no|second thoughts?|i mean|scratch that|just kidding|cancel that)\\b|\\bnot (?:the|to|in|\\d)`,
    ).test(request)
  ) {
    return UNCHANGED;
  }
  if (LATER.test(request)) return ONLY_NOW;
  if (
    /\b(?:if(?! (?:you|possible|that'?s ok))|unless|whenever|when|once|suppose|imagine|pretend|hypothetically|except|apart from|other than|but not|or)\b/.test(
      request,
    )
  ) {
    return unclear(
      'Nothing was changed: I take no conditions or exceptions. What exactly should be set now?',
      '未做任何更改：我不处理条件或例外。现在具体要设定什么？',
    );
  }
  if (
    /\b(?:limits|(?:max|min|maximum|minimum|upper|lower|safety) (?:limit|allowed|bound)|fallback|envelope|comfort band|interlock|max[ _]step)\b|\b(?:max|min|maximum|minimum)\b.*\d/.test(
      request,
    )
  ) {
    return declined(
      'Nothing was changed. Limits are changed only in the site file.',
      '未做任何更改。限值只能在站点文件中修改。',
    );
  }
  return undefined;
}
