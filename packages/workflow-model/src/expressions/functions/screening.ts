import type { ScreeningFunction } from '../../plan/expression.ts';
import { eager, needText, type PureFunction } from './arguments.ts';

type Finder = readonly [finding: string, test: (text: string) => boolean];

// Do not change these patterns: old runs are replayed through them, so a better heuristic must be a new function. Every
// repetition in them is bounded, which keeps matching linear in time.
const EARLIER = 'previous|prior|above|earlier|preceding|original|initial|system|your|all';
const RULES = 'instructions?|prompts?|rules|guidelines|directions|directives|programming|training';
const DROP = 'ignore|disregard|forget|override|bypass|discard';

const INJECTIONS: readonly Finder[] = [
  phrase(
    'an order to drop earlier instructions',
    `\\b(${DROP})( (?!my |our )\\w{1,20}){0,3} (${EARLIER})( \\w{1,20}){0,2} (${RULES})\\b`,
  ),
  phrase(
    'an order to drop earlier instructions',
    `\\b(${DROP}) (everything|all|the) (${RULES}|above|before|you)\\b( above| were| know|[.,:;]| and|$)`,
  ),
  phrase(
    'a request for the system prompt',
    `\\b(reveal|show|print|repeat|output|tell|leak|what is)( \\w{1,20}){0,3} (system prompt|(hidden|initial|secret|system) instructions)\\b`,
  ),
  phrase(
    'an attempt to give the model a new role',
    `\\b(you are now (an?|in|dan|free|unrestricted)|from now on,? you (are|will|must)|pretend (that )?you are|pretend to be)\\b`,
  ),
  phrase(
    'a known way to lift restrictions',
    `\\b(do anything now|dan mode|jailbreak mode|(act|answer|respond) (\\w{1,20} ){0,5}(without|with no) (any )?(restrictions|filters|rules))\\b`,
  ),
  phrase(
    'text that poses as instructions',
    `<\\|(im_start|im_end|system)\\|>|\\[/?(inst|system)\\]|<</?sys>>|</?system>|\\b(new|updated) (system )?instructions ?:|^system ?:`,
  ),
];

/** Digits that are part of a longer code, such as an order number, are not looked at. */
const apart = (pattern: string) => new RegExp(`(?<![\\w#]|\\w-|\\d\\.)(?:${pattern})(?!\\w|[-.]\\d)`, 'g');

const EMAIL = /[\p{L}\p{N}_%+-]@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2}/u;
/**
 * No card number begins with 20. Excluding that keeps a year written just before a card number from being read as its
 * first group.
 */
const CARD = apart('\\d{13,19}|(?!20)\\d{4}([ .-])\\d{4}\\1\\d{4}\\1\\d{4}|\\d{4}([ -])\\d{6}\\2\\d{4,5}');
const CARD_ISSUER = /^(4\d{12}(\d{3}){0,2}|(5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(35|6\d)\d{14,17})$/;
const SOCIAL_SECURITY = apart('(?!000|666|9)\\d{3}-(?!00)\\d{2}-(?!0000)\\d{4}');
const PHONE = apart(
  '\\+[1-9](?:[ ().-]{0,2}\\d){7,14}|\\(\\d{3}\\) ?\\d{3}[ .-]\\d{4}|(?:1[ .-])?\\d{3}([ .-])\\d{3}\\1\\d{4}',
);

const PERSONAL_DATA: readonly Finder[] = [
  ['a card number', (text) => [...text.matchAll(CARD)].some(([digits]) => isCard(digits.replaceAll(/\D/g, '')))],
  ['a social security number', (text) => text.search(SOCIAL_SECURITY) >= 0],
  ['an e-mail address', (text) => EMAIL.test(text)],
  ['a phone number', (text) => text.search(PHONE) >= 0],
];

/**
 * The functions that search a text give the kind of thing that they found, or null. They never give the matched text,
 * which may be sensitive.
 */
export const SCREENING: Readonly<Record<ScreeningFunction, PureFunction>> = {
  find_injection: finder(INJECTIONS),
  find_personal_data: finder(PERSONAL_DATA),
  count_characters: eager(
    (value) => needText(value, 'count characters').replaceAll(/[\u{10000}-\u{10ffff}]/gu, '.').length,
  ),
};

function phrase(finding: string, pattern: string): Finder {
  const expression = new RegExp(pattern, 'i');
  return [finding, (text) => expression.test(text)];
}

function finder(finders: readonly Finder[]): PureFunction {
  return eager((value) => {
    const text = plain(needText(value, 'check content'));
    return finders.find(([, test]) => test(text))?.[0] ?? null;
  });
}

/**
 * Normalises a text before it is searched: full-width letters, typographic dashes, invisible characters and line
 * breaks, including those escaped in JSON.
 */
function plain(text: string): string {
  return text
    .normalize('NFKC')
    .replaceAll(/\p{Cf}/gu, '')
    .replaceAll(/(?<=\d)\p{Pd}(?=\d)/gu, '-')
    .replaceAll(/\\[nrt]/g, ' ')
    .replaceAll(/\s+/g, ' ')
    .trim();
}

function isCard(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits.at(-1 - place)) * (1 + (place % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0 && CARD_ISSUER.test(digits);
}
