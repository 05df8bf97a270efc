import { json } from 'node:stream/consumers';
import { createCertificate, serveOnLoopback } from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { buttonsOf, click, SLACK, startMailServer, startSlack } from './notice-peers.ts';
import { dump, eventually, mcp, query, stackForFile, steps } from './stack.ts';

const PASSWORD = 'mail-password';
const certificate = await createCertificate('localhost');
const onAuth = ({ username, password }, _, done) =>
  done(password === PASSWORD ? null : new Error('No'), { user: username });
const smtp = await startMailServer({ ...certificate, authOptional: false, onAuth });
const smtps = await startMailServer({ ...certificate, secure: true });
const slack = await startSlack();
const hooks = [];
const receiver = await serveOnLoopback(async (request, response) => {
  hooks.push({ id: request.headers['webhook-id'], ...(await json(request)) });
  response.end();
});
afterAll(() => [smtp, smtps, slack, receiver].forEach((peer) => peer.close()));

// Slack's notice has a namespace of its own, so that the tests of mail do not wait for its rate limit.
const person = (name, more = {}) => [name, { email: `${name}@example.com`, ...more }];
const tls = 'tls.servername=localhost';
const { api, database, project, server, withKey } = await stackForFile({
  env: {
    SMTP_URL: `smtp://belay:${PASSWORD}@127.0.0.1:${smtp.port}?requireTLS=true&${tls}`,
    NODE_EXTRA_CA_CERTS: certificate.file,
    BELAY_LOG_LEVEL: 'debug',
  },
  settings: (ledger) => ({
    mcp_servers: { ledger: { ...ledger, namespaces: ['*'] } },
    policies: [
      { name: 'two', tools: ['ledger.echo'], approval: { approvers: ['finance'], count: 2, exclude_requester: true } },
      { name: 'large', tools: ['ledger.effect'], when: "args.label == 'large'", approval: { approvers: ['cfo'] } },
      { name: 'huge', tools: ['ledger.echo'], when: 'args.value == 9000', approval: { approvers: ['cfo'] } },
    ],
    people: Object.fromEntries([
      person('ann', { roles: ['finance'] }),
      person('bob', { roles: ['finance'] }),
      ...['busy', 'gone', 'many', 'picky', 'cfo'].map((name) => person(name)),
      person('sam', { slack: 'U1', roles: ['finance'], namespaces: ['chat'] }),
      person('uma', { slack: 'U3', roles: ['finance'], namespaces: ['chat'] }),
      person('tom', { slack: 'U2', namespaces: ['chat'] }),
    ]),
    notices: {
      mail: { type: 'email', smtp: '${SMTP_URL}', from: 'Belay <belay@example.com>' },
      ops: {
        type: 'email',
        smtp: `smtps://127.0.0.1:${smtps.port}?${tls}`,
        from: 'belay@example.com',
        to: ['finance', 'sam@example.com', 'ops@example.com'],
        events: ['run.failed'],
        namespaces: ['chat'],
      },
      chat: { type: 'slack', ...SLACK, api_url: `${slack.url}/api`, namespaces: ['chat'] },
      hook: { url: receiver.url, secret: 'long-enough-to-sign', namespaces: ['*'] },
    },
  }),
});
const [gateway] = await Promise.all([
  project.serve('gateway', { SMTP_URL: undefined }),
  project.serve('scheduler', { BELAY_PUBLIC_URL: api.url }),
]);
const inChat = await withKey(['admin'], { namespace: 'chat' });
const open = await browserForFile(api.url);

const approval = (id, more = {}) =>
  steps(
    id,
    {
      id: 'ask',
      type: 'approval',
      prompt: `May ${id}?`,
      context: '$input',
      approvers: ['finance'],
      on_reject: 'end',
      ...more,
    },
    { id: 'end', type: 'end' },
  );
const mailsOf = (workflow, name) =>
  smtp.mails.filter(({ to, subject }) => to === `${name}@example.com` && subject.endsWith(`: ${workflow}`));
const nth = (list, index = 0) => eventually(() => list()[index] ?? expect.fail('It has not arrived.'));
const linkOf = async (workflow, name = 'ann', index = 0) => (await nth(() => mailsOf(workflow, name), index)).links[0];
const postOf = (workflow, index = 0) =>
  nth(
    () => slack.calls.filter(({ method, text }) => method === 'chat.postMessage' && text.endsWith(`: ${workflow}`)),
    index,
  );
const updateOf = ({ ts }) => nth(() => slack.calls.filter((call) => call.method === 'chat.update' && call.ts === ts));
const repliesTo = (user) => slack.calls.filter((call) => call.user === user).map(({ text }) => text);

async function itemOf(run, client = api) {
  const [{ id }] = await query(database, 'SELECT id FROM work_items WHERE $1 = ANY(ancestors || run_id)', run.id);
  return client.ok('GET', `/work-items/${id}`);
}

async function visit(link, form?) {
  const response = await fetch(link, form && { method: 'POST', body: new URLSearchParams(form) });
  return [response.status, await response.text()];
}

const saying = (status, words) => [status, expect.stringContaining(words)];

/** A call that the policies hold until two people from finance have approved it. */
const gated = (id, params) => steps(id, mcp('pay', 'echo', params));
const approve = (link) => visit(link, { decision: 'approve' });
const keyOf = (name, more = {}) => withKey(['read', 'run', 'write', 'approve'], { name, roles: ['finance'], ...more });
const answersTo = async ({ id }, client = api) =>
  (await client.ok('GET', `/audit?action=work_item.answered&target=${id}`))
    .toReversed()
    .map(({ actor, details }) => [actor, details.actor_id, details.approved, details.arguments?.value]);
const updateSaying = ({ ts }, words) =>
  nth(() =>
    slack.calls.filter(
      (call) => call.method === 'chat.update' && call.ts === ts && JSON.stringify(call).includes(words),
    ),
  );

async function onPhone(link, options = {}) {
  const page = await open('', {
    key: null,
    viewport: { width: 375, height: 740 },
    expectedErrors: /status of 4/,
    ...options,
  });
  await page.goto(link);
  return page;
}

describe('mail', () => {
  test('each approver gets a link of their own, which changes nothing until its form is sent', async () => {
    const input = {
      amount: 900,
      payee: 'a\u202eb\u200b',
      note: `<img src=x>\n${api.url}/answer/fake ${'long'.repeat(40)}`,
    };
    const run = await api.run(approval('refund'), input);
    const [link, other] = [await linkOf('refund'), await linkOf('refund', 'bob')];
    expect(link).not.toBe(other);
    expect(mailsOf('refund', 'ann')).toMatchObject([
      { html: false, secure: true, user: 'belay', links: [link], text: expect.stringContaining('a\\u202eb\\u200b') },
    ]);
    expect(Object.fromEntries((await fetch(link, { method: 'HEAD' })).headers)).toMatchObject({
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'content-security-policy': expect.stringContaining("frame-ancestors 'none'"),
    });
    expect(await visit(`${link}?decision=approve`)).toEqual(saying(200, 'Nobody yet'));
    expect(await visit(link, {})).toEqual(saying(422, 'Choose one of the buttons'));
    for (const colorScheme of ['light', 'dark']) {
      const page = await onPhone(link, { colorScheme });
      expect(await accessibilityFaults(page)).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
    }
    const page = await onPhone(link, { javaScriptEnabled: false });
    const shown = await page.locator('pre').innerText();
    expect([JSON.parse(shown), shown]).toEqual([input, expect.stringContaining('\\u202e')]);
    expect((await itemOf(run)).status).toBe('open');
    await page.getByLabel('Comment').fill('Fine.\nGo on.');
    await page.getByRole('button', { name: 'Approve' }).click();
    expect(await page.getByRole('status').innerText()).toBe('Approved by ann.');
    expect(await itemOf(run)).toMatchObject({
      completed_by: 'ann',
      output: { approved: true, comment: 'Fine.\nGo on.' },
    });
    expect(await visit(link, { decision: 'reject' })).toEqual(saying(409, 'You have answered this already'));
    expect(await visit(other)).toEqual(saying(200, 'This is closed. Approved by ann.'));
    expect(smtp.mails.filter(({ subject }) => subject.endsWith('refund'))).toHaveLength(2);
    expect(
      (await dump(database)) + server.process.stdout + server.process.stderr + (await api.ok('GET', '/metrics')),
    ).not.toContain(link.split('/').at(-1));
  });

  test('a link dies with an edit, with time, and with the right to answer', async () => {
    const run = await api.run(gated('stale', { value: 900 }));
    const [old] = [await linkOf('stale'), await linkOf('stale', 'bob')];
    await (await keyOf('eve')).answer(await itemOf(run), { approved: true, arguments: { value: 8000 } });
    const [link, other] = [await linkOf('stale', 'ann', 1), await linkOf('stale', 'bob', 1)];
    expect(await approve(old)).toEqual(saying(409, 'were edited'));
    expect(await visit(link)).toEqual(saying(200, '8000'));
    expect(await approve(`${link}0`)).toEqual(saying(404, 'not known'));
    await query(
      database,
      "UPDATE work_items SET request = replace(request, 'finance', 'legal') WHERE run_id = $1",
      run.id,
    );
    expect(await approve(link)).toEqual(saying(403, 'not among its approvers'));
    for (const change of ["address = 'old@example.com'", "person = 'left'"]) {
      await query(database, `UPDATE answer_links SET ${change} WHERE person = 'ann'`);
      expect(await approve(link)).toEqual(saying(403, 'no longer works'));
    }
    await query(database, "UPDATE answer_links SET expires_at = now() - interval '1 second'");
    expect(await approve(other)).toEqual(saying(410, 'expired'));
    expect((await itemOf(run)).status).toBe('open');
  });

  test('mail goes to those who may still answer, and each approval is audited with the arguments that it saw', async () => {
    const run = await (await keyOf('Bob')).run(gated('raise', { value: 900 }));
    const [item, first] = [await itemOf(run), await linkOf('raise')];
    await (await keyOf('ANN')).answer(item, { approved: true });
    expect(await approve(first)).toEqual(saying(409, 'You have approved this already'));
    expect(mailsOf('raise', 'cfo')).toEqual([]);
    await (await keyOf('eve')).answer(item, { approved: true, arguments: { value: 9000 } });
    const [chief, second] = [await linkOf('raise', 'cfo'), await linkOf('raise', 'ann', 1)];
    expect(await visit(chief)).toEqual([200, expect.stringMatching(/<dd>eve<[^]*needs 1 more approval[^]*9000/)]);
    expect(await approve(second)).toEqual(saying(200, 'still needs someone else'));
    expect(await approve(chief)).toEqual(saying(200, 'Approved by cfo'));
    expect(await api.settled(run.id)).toMatchObject({ status: 'completed', steps: [{ input: { value: 9000 } }] });
    expect(mailsOf('raise', 'bob')).toEqual([]);
    expect(await answersTo(item)).toEqual([
      ['ANN', expect.any(String), true, 900],
      ['eve', expect.any(String), true, 9000],
      ['ann', 'mail:ann', true, 9000],
      ['cfo', 'mail:cfo', true, 9000],
    ]);
  });

  test('an edit that closes its item is shown, and its follow-up item is mailed', async () => {
    const own = { requires_approval: { approvers: ['finance'] } };
    const run = await api.run(steps('again', mcp('pay', 'effect', { label: 'small' }, own)));
    const link = await linkOf('again');
    await (await keyOf('eve')).answer(await itemOf(run), { approved: true, arguments: { label: 'large' } });
    expect(await visit(link)).toEqual([200, expect.stringMatching(/who edited the arguments[^]*"large"/)]);
    expect(await approve(await linkOf('again', 'cfo'))).toEqual(saying(200, 'Approved by cfo'));
    await eventually(async () => expect((await api.settled(run.id)).status).toBe('completed'));
  });

  test('someone who has approved can still reject by their link, and is audited with the edited arguments', async () => {
    const run = await api.run(gated('regret', { value: 900 }));
    const item = await itemOf(run);
    await linkOf('regret');
    await (await keyOf('eve')).answer(item, { approved: true, arguments: { value: 9000 } });
    await linkOf('regret', 'cfo');
    const link = await linkOf('regret', 'ann', 1);
    await approve(link);
    const page = await onPhone(link);
    expect(await page.getByRole('button').allInnerTexts()).toEqual(['Reject']);
    await page.getByRole('button').click();
    await page.getByText('Rejected by ann.').waitFor();
    expect((await answersTo(item)).at(-1)).toEqual(['ann', 'mail:ann', false, 9000]);
  });

  test("a mail that keeps getting a 4xx does not hold up that person's later mail", async () => {
    smtp.refuse = (_to, subject) => (subject.endsWith('stuck') ? 451 : undefined);
    const stuck = await api.run(approval('stuck', { approvers: ['picky'] }), {});
    await nth(() => smtp.attempts.filter(({ subject }) => subject.endsWith('stuck')));
    await api.run(approval('later', { approvers: ['picky'] }), {});
    await linkOf('later', 'picky');
    expect(mailsOf('stuck', 'picky')).toEqual([]);
    await api.ok('POST', `/runs/${stuck.id}/cancel`);
  });

  test("a child run's question is answered by a form, which keeps an answer that does not fit", async () => {
    const properties = {
      count: { type: 'integer', minimum: 1 },
      size: { enum: ['S', 'L'] },
      rush: { type: 'boolean' },
      tags: { type: 'array' },
      zip: { type: 'string' },
    };
    await api.ok(
      'POST',
      '/workflows',
      steps('order', {
        id: 'ask',
        type: 'halt',
        reason: 'What shall we order?',
        schema: { type: 'object', properties, required: ['count'] },
      }),
    );
    const run = await api.launch(steps('parent', { id: 'child', type: 'workflow', workflow_id: 'order' }));
    const page = await onPhone(await linkOf('order'));
    for (const [label, text] of Object.entries({ count: '0', tags: '["a"]', zip: '007' }))
      await page.getByLabel(label).fill(text);
    await page.getByLabel('size').selectOption({ label: 'L' });
    await page.getByLabel('rush').selectOption({ label: 'No' });
    await page.getByRole('button').click();
    expect(await page.getByRole('alert').innerText()).toContain('count');
    await page.getByLabel('count').fill('02');
    await page.getByRole('button').click();
    await page.getByRole('status').waitFor();
    expect((await itemOf(run)).output).toEqual({ count: 2, size: 'L', rush: false, tags: ['a'], zip: '007' });
  });

  test('an unknown outcome is given its result', async () => {
    const run = await api.run(steps('lost', mcp('lost', 'effect', { hold: 'never' }, { timeout: 0.5 })));
    const link = await linkOf('lost');
    expect(await visit(link, { decision: 'result', result: '{"id":' })).toEqual(saying(400, 'is not JSON'));
    expect(await visit(link, { decision: 'retry', result: '1' })).toEqual(saying(422, 'empty that field'));
    expect(await visit(link, { decision: 'result', result: '{"id":1}' })).toEqual(
      saying(200, 'Answered by ann: result'),
    );
    expect((await itemOf(run)).output).toEqual({ resolution: 'result', result: { id: 1 } });
  });

  test('a 4xx is tried again and a 5xx is not, and neither holds up other mail or puts a link in the log', async () => {
    smtp.refuse = (to) => ({ 'busy@example.com': 451, 'gone@example.com': 550 })[to];
    const approvers = ['busy', 'gone', 'ann'];
    const closing = await api.run(approval('closing', { approvers }), {});
    await api.run(approval('refused', { approvers }), {});
    await linkOf('refused');
    const attempts = (name) =>
      smtp.attempts.filter(({ to, subject }) => to.startsWith(name) && /closing|refused/.test(subject));
    await nth(() => attempts('busy'), 1);
    await api.ok('POST', `/runs/${closing.id}/cancel`);
    await nth(() => attempts('busy').filter(({ subject }) => subject.endsWith('refused')));
    smtp.refuse = () => undefined;
    await linkOf('refused', 'busy');
    expect([mailsOf('closing', 'busy').length, attempts('gone').length]).toEqual([0, 2]);
    expect(server.process.stdout + server.process.stderr).not.toMatch(new RegExp(`answer/[0-9a-f]|${PASSWORD}`));
  });

  test('a flood of approvals is gathered, with a link for each', async () => {
    await Promise.all(Array.from({ length: 40 }, () => api.launch(approval('flood', { approvers: ['many'] }), {})));
    const mails = () => smtp.mails.filter(({ to, text }) => to.startsWith('many') && text.includes('flood'));
    await eventually(() => expect(new Set(mails().flatMap(({ links }) => links)).size).toBe(40));
    expect(mails().length).toBeLessThan(30);
    expect(await visit(mails().at(-1).links.at(-1), { decision: 'reject' })).toEqual(saying(200, 'Rejected by many'));
  });
});

// This comes before the tests that fail runs in the same namespace, which would lengthen the digests' waits.
test('many failures make a few digests by mail and in Slack, and a webhook each', async () => {
  const failing = steps('broken', { id: 'stop', type: 'fail', message: 'No <!here>' });
  await inChat.run(failing);
  expect((await postOf('broken (failed)')).text).toBe('Run failed: broken (failed)');
  await Promise.all(Array.from({ length: 40 }, () => inChat.launch(failing)));
  const countsIn = (texts) => texts.flatMap((text) => /(\d+) runs? of broken/.exec(text)?.[1] ?? []).map(Number);
  const mailed = (name) => () => countsIn(smtps.mails.filter(({ to }) => to.startsWith(name)).map(({ text }) => text));
  for (const counts of [
    mailed('sam'),
    mailed('ops'),
    () => countsIn(slack.calls.map(({ blocks }) => JSON.stringify(blocks))),
  ]) {
    await eventually(() => expect(counts().reduce((sum, count) => sum + count, 0)).toBe(41));
    expect(counts().length).toBeLessThan(6);
  }
  expect(mailed('ann')()).toEqual([]);
  await eventually(() =>
    expect(hooks.filter(({ type, data }) => type === 'run.failed' && data.workflow_id === 'broken')).toHaveLength(41),
  );
});

describe('Slack', () => {
  test('a signed click by an approver answers, anyone else is told why not, and the message is updated', async () => {
    const run = await inChat.run(approval('pay', { prompt: '<!channel> *now*' }), { to: '<@U1> & <http://a.test|b>' });
    const message = await postOf('pay');
    expect(message.blocks[1].text).toEqual({ type: 'plain_text', text: '&lt;!channel&gt; *now*', emoji: false });
    expect(JSON.parse(message.blocks[2].elements[0].elements[0].text)).toEqual({ to: '<@U1> & <http://a.test|b>' });
    for (const wrong of [{ secret: 'another' }, { ageSeconds: 400 }])
      expect((await click(api.url, message, 'Approve', 'U1', wrong)).status).toBe(401);
    for (const user of ['U2', 'U9']) expect((await click(api.url, message, 'Approve', user)).status).toBe(200);
    expect(await nth(() => repliesTo('U2'))).toContain('not among its approvers');
    expect(await nth(() => repliesTo('U9'))).toContain("not among Belay's people");
    await click(api.url, message, 'Approve', 'U1');
    const updated = await updateOf(message);
    expect([updated.text, buttonsOf(updated)]).toEqual(['Approved by sam: pay', []]);
    expect(await itemOf(run, inChat)).toMatchObject({ completed_by: 'sam', output: { approved: true } });
  });

  test('an edit retires the message and its buttons, and arguments that do not fit cannot be approved', async () => {
    const run = await inChat.run(gated('edit', { value: 900 }));
    const old = await postOf('edit');
    const eve = await keyOf('eve', { namespace: 'chat' });
    await eve.answer(await itemOf(run, inChat), { approved: true, arguments: { value: 'x'.repeat(4000) } });
    await click(api.url, old, 'Approve', 'U1');
    expect(await nth(() => repliesTo('U1'))).toContain('were edited');
    expect(buttonsOf(await updateOf(old))).toEqual([]);
    const message = await postOf('edit', 1);
    expect(buttonsOf(message).map(({ text }) => text.text)).toEqual(['Reject']);
    await click(api.url, message, 'Reject', 'U1');
    expect((await updateOf(message)).text).toBe('Rejected by sam: edit');
  });

  test('approvals are shown as they come, count once, and can be taken back, through a gateway of its own', async () => {
    const run = await inChat.run(gated('pair', { value: 900 }));
    const [item, message] = [await itemOf(run, inChat), await postOf('pair')];
    await click(gateway.url, message, 'Approve', 'U3');
    const partly = await updateSaying(message, 'Approved so far by uma.');
    expect(JSON.stringify(partly)).toContain('needs 1 more approval');
    await click(gateway.url, partly, 'Approve', 'U3');
    expect(await nth(() => repliesTo('U3'))).toContain('approved this already');
    await click(gateway.url, partly, 'Reject', 'U3');
    expect(JSON.stringify(await updateSaying(message, 'Rejected by uma'))).not.toContain('Approved');
    expect(await answersTo(item, inChat)).toEqual([
      ['uma', 'slack:uma', true, 900],
      ['uma', 'slack:uma', false, 900],
    ]);
  });

  test('an unknown outcome is retried and failed by its buttons, and a flood of them is gathered', async () => {
    const lost = (id) => steps(id, mcp('lost', 'effect', { hold: 'never' }, { timeout: 0.5 }));
    const run = await inChat.run(lost('unsure'));
    for (const [index, label] of ['Retry', 'Fail'].entries()) {
      const message = await postOf('unsure', index);
      await click(gateway.url, message, label, 'U1');
      if (label === 'Retry') await updateSaying(message, 'Answered by sam: retry');
    }
    await eventually(async () => expect((await inChat.settled(run.id)).status).toBe('failed'));
    await Promise.all(Array.from({ length: 12 }, () => inChat.launch(lost('crowd'))));
    const digest = await nth(() => slack.calls.filter(({ text }) => text.endsWith('work items need a decision')));
    expect(buttonsOf(digest)).toEqual([]);
  });

  test('a post outlasts a 429 and an error, and is updated if its item closed before it returned', async () => {
    const times = [];
    slack.intercept = async ({ method, text, at }, response) => {
      if (method !== 'chat.postMessage' || !text.endsWith('raced')) return;
      const attempt = times.push(at);
      if (attempt === 1) response.writeHead(429, { 'retry-after': '3' }).end();
      else if (attempt === 2) response.end('{"ok":false,"error":"internal_error"}');
      else {
        await inChat.ok('POST', `/runs/${(await launch).id}/cancel`);
        await eventually(async () => expect((await itemOf(await launch, inChat)).status).toBe('cancelled'));
      }
    };
    const launch = inChat.launch(approval('raced'), {});
    expect((await updateOf(await postOf('raced'))).text).toContain('Cancelled');
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(3000);
  });
});

test('an open item is reminded of by mail, in its Slack thread and by webhook, until it closes', async () => {
  const nag = approval('nag', { remind: 1, count: 2 });
  const runs = [await api.run(nag, {}), await inChat.run(nag, {})];
  const message = await postOf('nag');
  const reminder = await nth(() => mailsOf('nag', 'ann').filter(({ subject }) => subject.includes('Reminder')));
  expect((await nth(() => slack.calls.filter((call) => call.thread_ts === message.ts))).text).toContain('Reminder');
  const reminders = () => hooks.filter(({ type, data }) => type === 'work_item.reminder' && data.run_id === runs[0].id);
  expect((await nth(reminders, 1)).id).not.toBe(reminders()[0].id);
  expect(await visit(reminder.links[0], { decision: 'approve' })).toEqual(saying(200, 'still needs someone else'));
  const sinceApproval = () => mailsOf('nag', 'bob').filter(({ text }) => text.includes('Approved so far by ann.'));
  expect(await approve((await nth(sinceApproval, 1)).links[0])).toEqual(saying(200, 'Approved by bob'));
  expect(mailsOf('nag', 'ann').filter(({ text }) => text.includes('so far'))).toEqual([]);
  for (const user of ['U1', 'U3']) await click(api.url, message, 'Approve', user);
  await eventually(async () =>
    expect(await query(database, 'SELECT FROM work_items WHERE remind_at IS NOT NULL')).toEqual([]),
  );
});
