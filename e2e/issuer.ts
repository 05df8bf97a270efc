import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

export const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');

export function newKey(alg: 'RS256' | 'ES256' = 'ES256') {
  const { privateKey, publicKey } =
    alg === 'RS256'
      ? generateKeyPairSync('rsa', { modulusLength: 2048 })
      : generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const kid = randomUUID();
  return { alg, kid, privateKey, jwk: { ...publicKey.export({ format: 'jwk' }), kid, alg } };
}

/** An identity provider on loopback. It signs without the library that Belay checks with. */
export async function startIssuer() {
  const state = { keys: [newKey('RS256'), newKey()], asked: [] as string[], isDown: false, discovery: {} };
  const server = createServer((request, response) => {
    state.asked.push(request.url);
    const body = {
      '/realm/.well-known/openid-configuration': { issuer: url, jwks_uri: `${url}/certs`, ...state.discovery },
      '/realm/certs': { keys: state.keys.map(({ jwk }) => jwk) },
    }[request.url];
    if (state.isDown) request.socket.destroy();
    else response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(body ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/realm`;
  const token = (claims = {}, { alg, kid, privateKey } = state.keys[0]) => {
    const usual = { iss: url, aud: 'belay', sub: 'alice', scope: 'openid read run', exp: inSeconds(300) };
    const signed = `${encode({ alg, kid })}.${encode({ ...usual, ...claims })}`;
    const signature = sign('sha256', Buffer.from(signed), { key: privateKey, dsaEncoding: 'ieee-p1363' });
    return `${signed}.${signature.toString('base64url')}`;
  };
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url, state, token, close };
}

export function inSeconds(seconds: number) {
  return Math.floor(Date.now() / 1000) + seconds;
}
