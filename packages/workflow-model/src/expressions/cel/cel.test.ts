import { evaluate as evaluateByLibrary } from '@marcbachmann/cel-js';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BelayError } from '../../belay-error.ts';
import { addNumbers, compareNumbers } from '../../values/numbers.ts';
import { checkCondition, checkExpression, checkTemplate } from './check.ts';
import { listExpressionFunctions } from './functions.ts';
import { evaluateCondition, evaluateExpression, evaluateTemplate } from './standalone.ts';

const LONG = '12345678901234567891';
const names = {
  order: { total: 2500, note: null, placed: '2030-01-01T01:00:00+01:00', lines: [{ price: 0.1 }, { price: 0.2 }] },
  long: LONG,
  odd: JSON.parse('{"__proto__": {"a": 1}, "constructor": 2}'),
  answer: '{"ids": [1, 2]}',
  sneaky: '${{ 1 + 1 }}',
};
const options = { now: Date.parse('2030-01-31T12:00:00Z'), maxSize: 1_000_000 };
const run = (source, more = {}) => evaluateExpression(source, { ...names, ...more }, options);
const failure = (source, more = {}) => {
  try {
    return `gave ${JSON.stringify(run(source, more))}`;
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
};
const seeded = { seed: 21, numRuns: 400 };

test.each([
  ['7 / 2', 3.5],
  ['[1e21 == 1000000000000000000000, 1e21 == 1000000000000000000001]', [true, false]],
  ['[[1, 2, 1].indexOf(1, 1), [1, 2, 1].lastIndexOf(1, 1), [1, 2, 1].lastIndexOf(1)]', [2, 0, 2]],
  ['[string(long) + string(long), "" + long + long, long + long]', [LONG + LONG, LONG + LONG, '24691357802469135782']],
  ['[order.?total == 2500, 2500 != order.?total, order.?total in [2500]]', [true, false, true]],
  ['[order.?gift == null, order.?gift != null, order.?gift == optional.none()]', [true, false, true]],
  ['order.total + 1.5 + 1u + 0x10', 2518.5],
  ['[0.1 + 0.2, 19.99 * 3, 1 / 3 * 3, 1 / 3, -7 % 2, 5.5 % 2, 0 * -1]', [0.3, 59.97, 1, 1 / 3, -1, 1.5, 0]],
  [
    '[fixed(12.5, 2), fixed(1.005, 2), fixed(-0.001, 2), fixed(7, 0), fixed(-2 / 3, 3)]',
    ['12.50', '1.01', '0.00', '7', '-0.667'],
  ],
  [
    '[round(1.005, 2), round(-2.5), round(1250, -2), floor(-1.5), ceil(1.01, 1), abs(-0.5)]',
    [1.01, -3, 1300, -2, 1.1, 0.5],
  ],
  ['[min(3, 1.5), max([1, 2]), sum(order.lines.map(x, x.price)), sum([])]', [1.5, 2, 0.3, 0]],
  [
    '[9007199254740991 + 2, long + 1, long - 12345678901234567890, 1e21 * 10]',
    ['9007199254740993', '12345678901234567892', 1, 1e22],
  ],
  ['[long > 9, long == 12345678901234567891, long + 1 == long, "#" + long]', [true, true, false, `#${LONG}`]],
  ['(3.14159265358979323846)', '3.14159265358979323846'],
  [
    '[double("1.50"), int("42"), int(-2.9), string(0.1 + 0.2), bool("true"), "42" == 42]',
    [1.5, 42, -2, '0.3', true, false],
  ],
  ['now', '2030-01-31T12:00:00.000Z'],
  ['now - timestamp(order.placed)', 'PT732H'],
  ['[(now - order.placed) / duration("1d"), (now - order.placed).getDays()]', [30.5, 30]],
  [
    '[duration("P1DT0.5S"), duration("-90m"), duration("2 days") / 4, duration(0)]',
    ['PT24H0.5S', '-PT1H30M', 'PT12H', 'PT0S'],
  ],
  ['timestamp("2030-01-01T00:00:00.123456Z") + duration("1us")', '2030-01-01T00:00:00.123457Z'],
  [
    '[timestamp(0), int(timestamp("1970-01-02")), order.placed < "2030-01-01T00:30:00Z"]',
    ['1970-01-01T00:00:00.000Z', 86_400, true],
  ],
  ['[now.getHours("Asia/Kolkata"), now.date("+13:00"), now.getDayOfYear(), now.getMonth()]', [17, '2030-02-01', 30, 0]],
  ['["a😀b".size(), "a😀b".substring(1, 2), "a😀b".indexOf("b"), "aXa".replace("a", "$&")]', [3, '😀', 2, '$&X$&']],
  [
    '["a,b,c".split(",", 2), [1, "b"].join("-"), "É".lower(), "id 42".extract(r"(\\d+)")]',
    [['a', 'b,c'], '1-b', 'é', '42'],
  ],
  ['[urlEncode("a b/c"), "hi".base64(), string(b"hi"), "hi".hex()]', ['a%20b%2Fc', 'aGk=', 'hi', '6869']],
  [
    '[[3, 1, 2].sort(), [1, 1.0, 2].distinct(), [[1], [2], 3].flatten(), range(3).slice(1)]',
    [
      [1, 2, 3],
      [1, 2],
      [1, 2, 3],
      [1, 2],
    ],
  ],
  ['order.lines.sortBy(x, -x.price).first()', { price: 0.2 }],
  ['[1, 2, 3].map(x, x > 1, [10].map(y, x * y)[0])', [20, 30]],
  ['cel.bind(x, [1].map(y, y + 1), x + x)', [2, 2]],
  [
    '[has(order.note), has(order.nope), order.?nope.deeper.orValue(1), order.lines[?5].hasValue()]',
    [true, false, 1, false],
  ],
  ['[type(1) == double, type(1.5) == int, type("") == string]', [true, true, true]],
  ['order.nope > 1 || true', true],
  ['[toJson({"a": [1 / 2]}), fromJson("[12345678901234567891]"), answer.ids[1]]', ['{"a":[0.5]}', [LONG], 2]],
  ['[odd.constructor, odd["__proto__"].a, has(order.constructor), "toString" in order]', [2, 1, false, false]],
  ['toJson({"__proto__": 1}.merge(odd))', '{"__proto__":{"a":1},"constructor":2}'],
])('%s has its value', (source, value) => {
  expect(run(source)).toEqual(value);
});

test.each([
  ['order.totl > 100', 'order has no field "totl": its fields are total, note, placed, lines. Did you mean "total"?'],
  ['order.lines[2]', 'it is a list of 2, counted from 0'],
  ['order.note > 1', 'cannot compare null with a number'],
  ['"5" * 2', '"*" cannot take text and a number. Convert with double()'],
  ['sum([1, null])', 'sum() needs a number, and got null'],
  ['1 / 0', 'divides by zero'],
  ['1 % 0', 'divides by zero'],
  ['1e308 * 10', 'too large to be a finite number'],
  ['double("1e999999999")', 'more than 400 digits'],
  ['double("NaN")', 'does not spell a number'],
  ['timestamp("2030-01-01T00:00:00")', 'a time with its zone'],
  ['timestamp("2030-02-31")', 'a time with its zone'],
  ['duration("P1M")', 'a duration must be'],
  ['nope', 'there is no name "nope"'],
  ['range(1000).map(a, range(1000).map(b, range(1000).map(c, 1))) == [] || true', 'too much work'],
  ['range(999).exists(a, range(999).exists(b, order.nope))', 'too much work'],
  ['size(range(20000).map(x, {"999": x}))', 'too much work'],
  ['range(1e15)', 'too much work'],
  [`cel.bind(a, "aaaaaaaa", ${'cel.bind(a, a + a + a + a, '.repeat(20)}a${')'.repeat(21)}`, 'grew past 1000000 bytes'],
  [`cel.bind(a, [1], ${'cel.bind(a, [a, a, a, a], '.repeat(20)}a${')'.repeat(21)}`, 'grew past 1000000 bytes'],
  [`${'('.repeat(100)}1${')'.repeat(100)}`, 'nests too deeply'],
  [`${'!'.repeat(3990)}true`, 'nests too deeply'],
  [`1${' + 1'.repeat(1000)}`, 'longer than 4000 characters'],
])('failure %# names its cause', (source, cause) => {
  expect(failure(source)).toMatch(/^expression_error: The expression "/);
  expect(failure(source)).toContain(cause);
});

test('a pattern that makes a backtracking matcher run for ever gives its answer', () => {
  expect(run('text.matches("^(a+)+$")', { text: `${'a'.repeat(5000)}!` })).toBe(false);
});

test('a list of 20,000 prices can be filtered and added within the allowance', () => {
  const lines = Array.from({ length: 20_000 }, () => ({ price: 19.99, count: 3 }));
  expect(run('sum(lines.filter(x, x.count > 0).map(x, x.price * x.count))', { lines })).toBe(1_199_400);
});

test.each([
  ['order.total >', 13, 'ends too soon'],
  ['$order.total', 0, 'without "$"'],
  ['order.total = 1', 12, 'Compare with'],
  ['1 + rond(2)', 4, 'Did you mean "round"?'],
  ['order.lines.length()', 12, 'Did you mean "size"?'],
  ['round()', 0, 'round(number, digits?)'],
  ['has(order)', 0, 'has(object.field)'],
  ['1 + ordr.total', 4, 'Did you mean "order"?'],
  ['"a".matches("(?=a)")', 12, 'RE2'],
  ['${{ order.total }} > 1', 0, 'A condition is one expression'],
])('checking %s points at its mistake', (source, offset, words) => {
  const [problem] = checkCondition(source, ['order']).problems;
  expect(`${problem.message} ${problem.hint}`).toContain(words);
  expect(problem.offset).toBe(offset);
});

test("reads are followed through a macro's variable, and stop at a computed key", () => {
  const { reads } = checkExpression('a["b-c"].lines.filter(x, x.on).map(y, y.price) + d.e[f].g');
  expect(reads.map(({ name, path }) => [name, ...path].join('.'))).toEqual([
    'a.b-c.lines',
    'a.b-c.lines.0.on',
    'a.b-c.lines.0.price',
    'd.e',
    'f',
  ]);
});

test('a template keeps the type of a sole expression, and never evaluates data', () => {
  const template = {
    a: ['${{ 1 + 1 }}'],
    b: '${{ {"a": {"b": "}}"}}.a }} $${{ x }} ${{ sneaky }}',
    c: '${{ sneaky }}',
  };
  expect(evaluateTemplate(template, names)).toEqual({ a: [2], b: '{"b":"}}"} ${{ x }} ${{ 1 + 1 }}', c: names.sneaky });
  expect(checkTemplate('a ${{ 1').problems).toMatchObject([
    { offset: 2, message: 'The expression has no closing "}}".' },
  ]);
});

test('a condition must give true or false', () => {
  expect(evaluateCondition('${{ order.total > 1 }}', names)).toBe(true);
  expect(() => evaluateCondition('order.total', names)).toThrow('must give true or false, and this gave a number');
});

test('sums agree with the decimal sums of transforms, and dividing undoes multiplying', async () => {
  const number = fc
    .tuple(fc.integer(), fc.integer({ min: -12, max: 9 }))
    .map(([digits, power]) => Number(`${digits}e${power}`));
  await fc.assert(
    fc.property(number, number, (a, b) => {
      expect(compareNumbers(run('a + b', { a, b }), addNumbers([a, b]))).toBe(0);
      expect(run('b == 0 || a / b * b == a && a * b / b == a', { a, b })).toBe(true);
    }),
    seeded,
  );
});

test("whole numbers, logic and macros give what the library's own evaluator gives", async () => {
  const { test: condition } = fc.letrec((tie) => {
    const form = (write, ...parts) => fc.tuple(...parts.map((part) => tie(part))).map((texts) => write(...texts));
    const of = (...forms) => fc.oneof({ maxDepth: 3 }, ...forms);
    return {
      sign: fc.constantFrom('+', '-', '*'),
      relation: fc.constantFrom('<', '<=', '==', '!=', '>', '>='),
      macro: fc.constantFrom('all', 'exists', 'exists_one'),
      number: of(
        fc.nat(9).map(String),
        form((a, sign, b) => `${a} ${sign} ${b}`, 'number', 'sign', 'number'),
      ),
      test: of(
        form((a, relation, b) => `${a} ${relation} ${b}`, 'number', 'relation', 'number'),
        form((a, b, c) => `${a} && !(${b}) || ${c}`, 'test', 'test', 'test'),
        form((a, b, c) => `(${a} ? ${b} : ${c})`, 'test', 'test', 'test'),
        form(
          (a, b, macro, relation) => `[${a}, ${b}].${macro}(x, x ${relation} 4)`,
          'number',
          'number',
          'macro',
          'relation',
        ),
      ),
    };
  });
  await fc.assert(
    fc.property(condition, (source) => run(source) === evaluateByLibrary(source)),
    seeded,
  );
});

function expectJsonOrExpressionError(evaluate) {
  let value;
  try {
    value = evaluate();
  } catch (error) {
    if (!(error instanceof BelayError)) throw error;
    expect(error.code).toBe('expression_error');
    return;
  }
  expect(JSON.parse(JSON.stringify(value))).toEqual(value);
}

test('any function, given any values, gives JSON or an expression_error', async () => {
  const numbers = '0; -1; 1e300; 1e-320; 1 / 3; long; ".5"; "1e999"';
  const texts = '""; "a"; answer; b"a"; "PT1H"; order.placed; "\\ud7ff("';
  const others = 'null; true; []; [1, "a"]; order; odd; now; duration("1h"); order.?nope';
  const value = fc.constantFrom(...[numbers, texts, others].flatMap((list) => list.split('; ')));
  const name = fc.constantFrom(...listExpressionFunctions().map((each) => each.name));
  const operator = fc.constantFrom('+', '-', '*', '/', '%', '<', '==', 'in', '&&');
  const source = fc.oneof(
    fc
      .tuple(name, fc.array(value, { minLength: 1, maxLength: 3 }))
      .map(([called, given]) => `${called}(${given.join()})`),
    fc.tuple(value, operator, value).map((parts) => parts.join(' ')),
  );
  await fc.assert(
    fc.property(source, (text) => expectJsonOrExpressionError(() => run(text))),
    { ...seeded, numRuns: 4000 },
  );
});

test('any text can be checked, and gives JSON or an expression_error', async () => {
  const piece = fc.constantFrom(
    '${{',
    '}}',
    '$$',
    'order',
    '.map(',
    'x,',
    'has(',
    '1',
    '0x',
    '1e',
    'r"',
    '\\u',
    ...'{}[]().?:,"\'\\-! \n'.split(''),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const text = `\${{ ${pieces.join('')} }}`;
      for (const { offset } of checkTemplate(text, ['order']).problems) expect(text[offset]).toBeDefined();
      expectJsonOrExpressionError(() => evaluateTemplate(text, names));
    }),
    { ...seeded, numRuns: 2000 },
  );
});

test.each([
  ['max([order.note])', 'cannot compare null'],
  ['string(b"\\xff")', 'not UTF-8'],
  ['now.getHours("+99:99")', 'a time zone must be'],
])('%s fails, and gives no made-up value', (source, cause) => {
  expect(failure(source)).toContain(cause);
});
