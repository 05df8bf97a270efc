import { expect, it } from 'vitest';
import { IssuedTokens, issuedTokens } from './issued-tokens.ts';
import { SecretGuard, SecretMask } from './secrets.ts';

it('masks a token in every spelling, also with a mask that was made before it was issued', () => {
  const mask = new SecretMask([{ name: 'KEY', value: 'a-configured-key' }]);
  const value = 'ya29.a0/b+c"d==';
  issuedTokens.add({ name: 'oauth.crm', value });
  expect(mask.text(`${value} a-configured-key ?t=${encodeURIComponent(value)}`)).toBe(
    '[secret:oauth.crm] [secret:KEY] ?t=[secret:oauth.crm]',
  );
  expect(mask.value({ [value]: [JSON.stringify(value)] })).toEqual({ '[secret:oauth.crm]': ['"[secret:oauth.crm]"'] });
  expect(new SecretMask([]).text(`x${value}x`)).toBe('x[secret:oauth.crm]x');
  expect(() => new SecretGuard([]).check('The input', value)).not.toThrow();
});

it('forgets first the tokens that were used longest ago', () => {
  const tokens = new IssuedTokens();
  const add = (number) => tokens.add({ name: 'it', value: `token-${number}.` });
  for (let number = 0; number < 50_000; number++) add(number);
  add(0);
  add(50_000);
  const found = tokens.foundIn('token-0. token-1. token-2. token-50000.');
  expect(found.map(({ value }) => value)).toEqual(['token-0.', 'token-2.', 'token-50000.']);
});
