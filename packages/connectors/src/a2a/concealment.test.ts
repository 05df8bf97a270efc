import { expect, test } from 'vitest';
import { Concealment } from './concealment.ts';

const headers = { Authorization: 'Bearer abcdef123', 'X-Team': 'finance' };
const concealment = new Concealment({ url: 'https://billing/a2a', headers }, [new URL('http://inner.example:81/rpc')]);

test.each([
  ['See https://billing/files/1?x=2 or inner.example:81.', 'See [hidden] or [hidden].'],
  ['See http://billing:8080/a, wss://u:p@inner.example:9/b or billing:90.', 'See [hidden] [hidden] or [hidden].'],
  ['I run on inner.example. Write to help@inner.example.', 'I run on [hidden]. Write to help@inner.example.'],
  ['Try winner.example or inner.example.org.', 'Try winner.example or inner.example.org.'],
  ['Your token abcdef123 has expired.', 'Your token [hidden] has expired.'],
  [
    'Ask billing or finance, at https://billing-help.example.',
    'Ask billing or finance, at https://billing-help.example.',
  ],
])("an agent's words %j lose only its address and credentials", (said, shown) => {
  expect(concealment.value({ list: [said] })).toEqual({ list: [shown] });
});

test.each([
  [
    'The agent "billing" at https://billing is down: connect ECONNREFUSED 10.0.0.7:443',
    'The agent "billing" is down: connect ECONNREFUSED [hidden]',
  ],
  ['getaddrinfo ENOTFOUND billing', 'getaddrinfo ENOTFOUND [hidden]'],
  ['connect ETIMEDOUT fd00::7:443', 'connect ETIMEDOUT [hidden]'],
])('the failure %j names no host', (message, shown) => {
  expect(concealment.failure(message)).toBe(shown);
});

test("a file on another port of the agent's host is its own", () => {
  const isOwn = (url) => concealment.isOwn(new URL(url));
  expect(['http://billing:9/a', 'https://inner.example/a', 'https://other/a'].map(isOwn)).toEqual([true, true, false]);
});

test("the password in an agent's url is hidden in each form that the agent sees", () => {
  const withPassword = new Concealment({ url: 'https://belay:open%40sesame@billing', headers: {} });
  expect(withPassword.text(`Got Basic ${btoa('belay:open@sesame')}, or open@sesame.`)).toBe(
    'Got Basic [hidden], or [hidden].',
  );
});
