import { readFile } from 'node:fs/promises';
import { ADMIN_KEY } from '@belay/testkit';
import type { AxeResults } from 'axe-core';
import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { findChromium } from './chromium.ts';

export const OFF_THE_NETWORK = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const AXE = await readFile(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

interface Visit extends BrowserContextOptions {
  /** Null to arrive signed out. */
  key?: string | null;
  /** Console errors that the test provokes, such as the browser's note of a 409. */
  expectedErrors?: RegExp;
}

/**
 * One Chromium for the tests of a file. `open('/runs')` gives a signed-in page with storage of its own. Its test fails
 * on a console error, an uncaught exception, a policy violation or a request to another origin.
 */
export async function browserForFile(url: string) {
  const browser = await chromium.launch({ executablePath: await findChromium(), args: OFF_THE_NETWORK });
  afterAll(() => browser.close());
  return async function open(path: string, { key = ADMIN_KEY, expectedErrors, ...options }: Visit = {}) {
    const context = await browser.newContext({
      viewport: { width: 1366, height: 820 },
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(30_000);
    const faults: string[] = [];
    context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    context.on('weberror', (thrown) => faults.push(String(thrown.error().stack)));
    context.on('request', (request) => {
      if (/^(http|ws)/.test(request.url()) && !request.url().startsWith(`${url}/`)) faults.push(request.url());
    });
    // A violation that the page catches, such as a library's probe for eval, is not logged by itself.
    await context.addInitScript(
      "addEventListener('securitypolicyviolation', (e) => console.error('Policy:', e.violatedDirective, e.sourceFile))",
    );
    onTestFinished(async () => {
      const unexpected = faults.filter((fault) => !expectedErrors?.test(fault));
      await context.close();
      expect(unexpected).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(`${url}/console${path}${key === null ? '' : `#key=${key}`}`);
    return page;
  };
}

/** Serious and critical faults, as axe finds them on the page as it is now. */
export async function accessibilityFaults(page: Page) {
  // Loading axe costs more than a check does, so a page gets it once.
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(`${AXE};true`);
  const violations = await page.evaluate<AxeResults['violations']>(
    "axe.run({ resultTypes: ['violations'], selectors: false }).then(({ violations }) => violations)",
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** How much compressed script the page has loaded. */
export async function scriptBytes(page: Page) {
  const sizes = await page.evaluate<number[]>(
    "performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js')).map((file) => file.encodedBodySize)",
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}
