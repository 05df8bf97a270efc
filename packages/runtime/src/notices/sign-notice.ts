import type { ClaimedDelivery, Post } from '../ports/delivery-store.ts';
import type { NoticeSettings } from '../ports/notices.ts';
import { signingKeyOf, standardSignature } from '../triggers/signatures.ts';

/** Each attempt is signed as it is sent, so its timestamp is fresh and neither the URL nor the secret is stored. */
export function signNotice({ channel: id, body }: ClaimedDelivery, { url, secret }: NoticeSettings): Post | null {
  const key = signingKeyOf(secret);
  if (!key) return null;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': standardSignature(key, id, timestamp, body),
  };
  return { url, headers, body };
}
