import { BelayError } from '../../belay-error.ts';
import { pickSections } from '../../formats/guide/guidance.ts';
import { fitOrder, type OrderQuestion } from '../../formats/guide/order-rules.ts';
import type { GuideFunction } from '../../plan/expression.ts';
import { isJsonList, isJsonObject, type Json } from '../../values/json.ts';
import { eager, needObject, type PureFunction, wrongType } from './arguments.ts';

export const GUIDES: Readonly<Record<GuideFunction, PureFunction>> = {
  check_order: eager((question) => {
    if (!isOrderQuestion(question)) throw wrongType('check the order', 'jobs, a state and a tool', question);
    return fitOrder(question);
  }),
  pick_sections: eager((sections, names, rules) => {
    const { text, isError } = pickSections(needObject(sections, 'give guidance', rules), names);
    if (isError) throw new BelayError('unknown_section', text);
    return text;
  }),
};

/** Only the compiler writes this value, so a shallow check is enough. */
function isOrderQuestion(value: Json): value is OrderQuestion {
  return isJsonObject(value) && isJsonList(value.jobs) && isJsonObject(value.state) && typeof value.tool === 'string';
}
