/** The page that a mailed link opens. It has no script, and loads nothing. */
import { hash } from 'node:crypto';
import {
  approvedBy,
  describeProgress,
  detailsOf,
  headingOf,
  type ItemOrigin,
  isApprovedBy,
  showJson,
  showText,
  type WorkItem,
} from '@belay/runtime';
import { answerFormOf, type Field } from './answer-form.ts';

export interface AnswerPage {
  readonly status: number;
  /** What happened. Without it, the heading is the item's own. */
  readonly outcome?: { readonly title: string; readonly text: string };
  readonly shown?: ItemOrigin & { readonly item: WorkItem; readonly person: string };
  /** If the person may answer: what they have typed so far. */
  readonly typed?: URLSearchParams;
}

const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --text: #171a21; --muted: #555d6b; --line: #c9ced8; --accent: #2450c8; --on-accent: #fff; --bad: #b3261e; --good: #17693a }
@media (prefers-color-scheme: dark) { :root { --page: #101216; --card: #1a1d24; --text: #e9ebf0; --muted: #a3abba; --line: #444b59; --accent: #8fb0ff; --on-accent: #101216; --bad: #ff9a90; --good: #74d69b } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 42rem; margin: auto; padding: 1.25rem 1rem 3rem }
h1 { margin: 0 0 .75rem; font-size: 1.5rem; line-height: 1.25 }
h2, label { display: block; margin: 1.25rem 0 .375rem; font-size: 1rem; font-weight: 600 }
.brand, dt, small { color: var(--muted); font-weight: 400 }
.brand { margin: 0 0 .25rem }
small { display: block; margin: .375rem 0; font-size: .875rem }
.prompt { white-space: pre-wrap; font-size: 1.125rem }
.outcome { padding: .75rem 1rem; background: var(--card); border-left: 4px solid var(--good) }
.outcome[role=alert] { border-color: var(--bad) }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .25rem 1rem }
dd { margin: 0 }
pre, textarea, input, select { width: 100%; margin: 0; padding: .75rem; border: 1px solid var(--line); border-radius: .5rem; background: var(--card); color: inherit; font: inherit }
pre { white-space: pre-wrap; font: .875rem/1.5 ui-monospace, monospace }
pre span { unicode-bidi: isolate; direction: ltr }
.buttons { display: flex; flex-wrap: wrap; gap: .75rem; margin: 1.25rem 0 .75rem }
button { flex: 1 1 8rem; min-height: 3rem; border: 1px solid var(--line); border-radius: .5rem; background: var(--card); color: inherit; font: inherit; font-weight: 600; cursor: pointer }
button[value=approve], button[value=answer] { background: var(--accent); border-color: var(--accent); color: var(--on-accent) }
button[value=reject], button[value=fail] { color: var(--bad) }
`;

/** The address holds the token, so it is kept out of caches, referrers and search engines. */
export const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'x-robots-tag': 'noindex, nofollow',
  'content-security-policy': `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'`,
};

export function renderPage({ status, outcome, shown, typed }: AnswerPage): string {
  const title = text(outcome?.title ?? (shown ? headingOf(shown.item) : ''));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title} · Belay</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<p class="brand">Belay</p>
<h1>${title}</h1>
${outcome ? `<p class="outcome" role="${status < 400 ? 'status' : 'alert'}">${text(outcome.text)}</p>` : ''}
${shown ? renderItem(shown) : ''}
${shown && typed ? renderForm(shown.item, shown.person, typed) : ''}
</main>
</body>
</html>
`;
}

function renderItem({ item, workflowId, askedBy }: ItemOrigin & { readonly item: WorkItem }): string {
  const facts = Object.entries({
    'Asked by': askedBy,
    Workflow: workflowId,
    Step: item.step,
    Since: `${item.created_at.slice(0, 16).replace('T', ' ')} UTC`,
    'Approved by':
      approvedBy(item).join(', ') || (item.kind === 'approval' && item.status === 'open' ? 'Nobody yet' : ''),
  }).flatMap(([name, value]) => (value ? `<dt>${name}</dt><dd>${text(value)}</dd>` : []));
  const progress = describeProgress(item);
  const data = detailsOf(item);
  const json = showJson(data);
  const note =
    json === JSON.stringify(data, null, 2) ? '' : '<small>Invisible characters are shown as \\uXXXX.</small>';
  // Each string is set apart, so that right-to-left text in it cannot change places with what is beside it.
  const details = escaped(json).replace(/"(?:[^"\\]|\\.)*"/g, (found) =>
    /[^ -~]/.test(found) ? `<span>${found}</span>` : found,
  );
  return `<p class="prompt">${text(item.prompt)}</p>
<dl>${facts.join('')}</dl>
${progress && `<p>${text(progress)}</p>`}
${item.data === null ? '' : `<h2>Details</h2><pre>${details}</pre>${note}`}`;
}

function renderForm(item: WorkItem, person: string, typed: URLSearchParams): string {
  const { fields, buttons: all } = answerFormOf(item);
  const buttons = isApprovedBy(item, person) ? all.filter(([value]) => value === 'reject') : all;
  return `<form method="post">
${fields.map((field, index) => renderField(field, `field-${index}`, typed.get(field.name) ?? '')).join('\n')}
<div class="buttons">${buttons.map(([value, label]) => `<button type="submit" name="decision" value="${value}">${label}</button>`).join('')}</div>
<small>You answer as ${text(person)}.</small>
</form>`;
}

function renderField(
  { name, label, hint, isRequired, control, choices = [] }: Field,
  id: string,
  typed: string,
): string {
  const attributes = `id="${id}" name=${attribute(name)}${isRequired ? ' required' : ''}${hint && ` aria-describedby="${id}-hint"`}`;
  const options = choices.map(
    ([value, shown]) =>
      `<option value=${attribute(value)}${value === typed ? ' selected' : ''}>${text(shown)}</option>`,
  );
  const controls = {
    // A browser drops the first line break in a textarea, so one is given.
    text: `<textarea ${attributes} rows="2">\n${escaped(typed)}</textarea>`,
    number: `<input ${attributes} type="number" step="any" value=${attribute(typed)}>`,
    choice: `<select ${attributes}><option value=""></option>${options.join('')}</select>`,
  };
  return `<label for="${id}">${text(label)}${isRequired ? '' : ' (optional)'}</label>
${hint && `<small id="${id}-hint">${text(hint)}</small>`}${controls[control]}`;
}

function text(given: string): string {
  return escaped(showText(given));
}

function attribute(value: string): string {
  return `"${escaped(value).replaceAll('"', '&quot;')}"`;
}

function escaped(given: string): string {
  return given.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
