// A pretend mail server. It prints each mail, delivers none, and speaks only as much SMTP as Belay needs.
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

/** Mail wraps long lines and writes some bytes as =XX, which would break a link. @param {string} text */
const unquote = (text) =>
  decodeURIComponent(
    text
      .replaceAll('=\n', '')
      .replaceAll('%', '%25')
      .replace(/=([0-9A-F]{2})/g, '%$1'),
  );

/** @param {string} mail */
function print(mail) {
  const end = mail.indexOf('\n\n');
  const [head, body] = [mail.slice(0, end).replace(/\n\s+/g, ' '), mail.slice(end)];
  const shown = head.match(/^(To|Subject): .*/gm) ?? [];
  console.log(`\n${shown.join('\n')}${head.includes('quoted-printable') ? unquote(body) : body}`);
}

const server = createServer((socket) => {
  /** @type {string | undefined} */
  let mail;
  socket.write('220 Ready\r\n');
  createInterface({ input: socket, crlfDelay: Infinity })
    .on('error', () => socket.destroy())
    .on('line', (line) => {
      if (mail === undefined) {
        if (line === 'DATA') mail = '';
        socket.write(line === 'DATA' ? '354 Go on\r\n' : '250 OK\r\n');
      } else if (line === '.') {
        print(mail);
        mail = undefined;
        socket.write('250 OK\r\n');
      } else mail += `${line.replace(/^\./, '')}\n`;
    });
});
server.listen(Number(process.env.MAIL_PORT ?? 7351), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`The mailbox is open at smtp://127.0.0.1:${port}`);
});
