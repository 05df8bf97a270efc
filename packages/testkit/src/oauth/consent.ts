const MOST_REDIRECTS = 12;

export interface ConsentOptions {
  readonly deny?: boolean;
  /** Stops at the first address that contains this, such as `/oauth/callback`, without opening it. */
  readonly stopAt?: string;
  /** The browser's cookies by name, if they are to last beyond this visit. */
  readonly cookies?: Map<string, string>;
}

/** Where a visit ended. `status` is 0 if it ended at `stopAt`. */
export interface LastPage {
  readonly url: string;
  readonly status: number;
  readonly text: string;
}

/** Opens `address` with plain `fetch`, follows its redirects with cookies, and answers the provider's consent page. */
export async function consentAs(account: string, address: string, options: ConsentOptions = {}): Promise<LastPage> {
  const { deny, stopAt, cookies = new Map<string, string>() } = options;
  let url = new URL(address);
  for (let redirects = 0; redirects < MOST_REDIRECTS; redirects++) {
    if (stopAt !== undefined && url.pathname.includes(stopAt)) return { url: url.href, status: 0, text: '' };
    if (!['127.0.0.1', 'localhost'].includes(url.hostname))
      throw new Error(`The consent led off loopback, to ${url.href}`);
    const body = new URLSearchParams({ account, answer: deny ? 'deny' : 'allow' });
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { accept: 'text/html', cookie: [...cookies].map((cookie) => cookie.join('=')).join('; ') },
      ...(url.pathname.startsWith('/interaction/') && { method: 'POST', body }),
    });
    for (const header of response.headers.getSetCookie()) {
      const [, name = '', value] = /^([^=]+)=([^;]*)/.exec(header) ?? [];
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    const [location, text] = [response.headers.get('location'), await response.text()];
    if (location === null) return { url: url.href, status: response.status, text };
    url = new URL(location, url);
  }
  throw new Error(`The consent was still being redirected at ${url.href}`);
}

/** The part of Playwright's `Page` that a consent needs. */
interface BrowserPage {
  getByLabel(label: string): { fill(text: string): Promise<void> };
  getByRole(role: 'button', options: { name: string }): { click(): Promise<void> };
}

/** Answers the provider's consent page, once the browser has reached it. */
export async function consentInBrowser(page: BrowserPage, account: string, answer: 'Allow' | 'Deny' = 'Allow') {
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: answer }).click();
}
