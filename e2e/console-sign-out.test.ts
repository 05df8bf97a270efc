import { expect, test } from 'vitest';
import { browserForFile } from './browser.ts';
import { stackForFile } from './stack.ts';

const open = await browserForFile((await stackForFile()).api.url);

test('signing out asks about drafts, and then leaves none in the browser', async () => {
  const page = await open('/workflows');
  const stored = () => page.evaluate('Object.keys(localStorage).join()');
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await page.getByRole('link', { name: 'New graph' }).click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('Unsaved');
  await press('Sign out');
  await press('Go back');
  expect(await stored()).toContain('belay.draft');

  await press('Sign out');
  await press('Discard and sign out');
  await page.getByRole('heading', { name: 'Sign in to Belay' }).waitFor();
  expect(await stored()).not.toMatch(/belay\.(draft|key)/);
});
