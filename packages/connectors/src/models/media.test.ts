import { startModelMock } from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { LOOKUP, modelsAt, openModels } from '../../test/models.ts';
import { takeMedia, takeMediaFromText } from './media.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const png = (bytes, fill = 7) =>
  Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.alloc(bytes, fill)]).toString('base64');
/** Longer than the most that a model is shown of a result. */
const PNG = png(100_000);
const block = (data = PNG) => ({ type: 'image', data, mimeType: 'image/png' });
const NOISE = Buffer.alloc(3000, 200).toString('base64');

describe.each([
  ['a result', (value) => takeMedia(value)],
  ['a prompt', (value) => takeMediaFromText(`Look {at "this: ${JSON.stringify(value)} now`)],
])('in %s', (_, take) => {
  test.each(
    [
      { text: 'Look', content: [block()] },
      { width: 1, content: [{ type: 'resource', resource: { uri: 'a://b', blob: PNG, mimeType: 'image/png' } }] },
      { content_type: 'image/PNG; x=1', base64: PNG },
      { files: [{ metadata: { a: { b: '}"' } }, raw: PNG, filename: '{a}.png' }] },
      [{ raw: PNG }],
      { url: `data:image/png;base64,${PNG}` },
      { screenshot: PNG },
      [{ ...block(), mimeType: 'image/jpeg' }, block()],
    ].map((value) => [value]),
  )('an image is taken out, once and with its true type (%#)', (value) => {
    const { images, ...rest } = take(value);
    expect(images).toEqual([{ mediaType: 'image/png', base64: PNG }]);
    expect(JSON.stringify(rest)).toMatch(/^.{0,200}\[Image 1: image\/png, 100008 bytes\].{0,200}$/);
  });

  test.each(['before', 'after'])('long metadata %s a file does not hide it', (side) => {
    const [file, about] = [{ raw: NOISE, mediaType: 'application/pdf' }, { metadata: { text: 'a b '.repeat(5000) } }];
    expect(JSON.stringify(take(side === 'after' ? { ...file, ...about } : { ...about, ...file }))).not.toContain(NOISE);
  });

  test.each([
    [{ type: 'audio', data: NOISE, mimeType: 'audio/wav' }, 'audio/wav, 3000 bytes'],
    [{ raw: NOISE, mediaType: 'application/pdf' }, 'cannot be shown this type'],
    [{ type: 'image', data: NOISE, mimeType: 'image/tiff' }, 'cannot be shown this type'],
    [{ raw: NOISE }, 'unknown type'],
    [block(png(4 * 2 ** 20)), 'too large'],
    [block(''), 'empty'],
    [{ raw: btoa('a,b'), mediaType: 'text/csv' }, 'a,b'],
  ])('another file leaves a note, or its text (%#)', (value, note) => {
    const { images, ...rest } = take(value);
    expect([images, JSON.stringify(rest).length < 250]).toEqual([[], true]);
    expect(JSON.stringify(rest)).toContain(note);
  });
});

test('data that only resembles a file, and a link to one, stay as they are', () => {
  const value = [{ raw: 'abcd', id: 1 }, { type: 'image', data: 'cat' }, { url: 'https://a.example/b.png' }];
  expect(takeMedia(value)).toEqual({ value, images: [] });
  expect(takeMediaFromText(JSON.stringify(value))).toEqual({ text: JSON.stringify(value), images: [] });
});

async function show(model, values, options = {}, reply = () => 'Seen.') {
  mock.script(() => ({ toolCalls: values.map(() => ({ name: 'lookup', arguments: { order: 'A1' } })) }));
  const { turn } = openModels(mock, options);
  const history = [{ turn: await turn({ model, tools: [LOOKUP] }), outcomes: values.map((value) => ({ value })) }];
  mock.script(reply);
  await turn({ model, tools: [LOOKUP], history });
  return JSON.stringify(mock.requests.at(-1).body);
}

const URL_FORM = `{"type":"image_url","image_url":{"url":"data:image/png;base64,${PNG}"}}`;

describe.each([
  ['gpt-4o', `"type":"input_image","image_url":"data:image/png;base64,${PNG}"`],
  ['openai-chat/gpt-4o', URL_FORM],
  ['local/small', URL_FORM],
  ['claude-sonnet-4-5', `"source":{"type":"base64","media_type":"image/png","data":"${PNG}"}`],
  ['gemini-2.5-flash', `"inlineData":{"mimeType":"image/png","data":"${PNG}"}`],
  ['gemini-3-pro', `"inlineData":{"mimeType":"image/png","data":"${PNG}"}`],
])('%s', (model, form) => {
  const check = (sent) => {
    expect(sent.includes(form)).toBe(true);
    expect(sent.replace(form, '').length).toBeLessThan(3000);
  };

  test("gets a tool's image whole, as an image", async () => {
    check(await show(model, [{ text: 'Look', content: [block()] }, 'Other']));
  });

  test("gets a prompt's image as an image", async () => {
    mock.script(() => 'Seen.');
    await openModels(mock).turn({ model, prompt: `What is ${JSON.stringify([{ raw: PNG, filename: 'a.png' }])}?` });
    check(JSON.stringify(mock.requests[0].body));
  });
});

test.each([
  ['local/small', ['user', 'assistant', 'tool', 'tool', 'user']],
  ['local/pixtral-large', ['user', 'assistant', 'tool', 'tool', 'assistant', 'user']],
])("for %s, the images follow all of a turn's results", async (model, roles) => {
  expect(JSON.parse(await show(model, [block(), 'Other'])).messages.map(({ role }) => role)).toEqual(roles);
});

test.each([
  [500, 'image input is not supported - hint: you may need to provide the mmproj'],
  [404, 'No endpoints found that support image input'],
  [400, 'messages[4].content must be a string'],
])('a provider that refuses images with HTTP %i gets a note', async (status, message) => {
  const reply = ({ body }) => (JSON.stringify(body).includes(PNG) ? { status, body: { error: { message } } } : 'Oh.');
  expect(await show('local/small', [block()], {}, reply)).toContain('Image 1 is left out');
});

test('a model with images: false gets a note', async () => {
  const models = modelsAt(mock, { info: new Map([['local/small', { images: false }]]) });
  const sent = await show('local/small', [block()], { connectors: { models } });
  expect([sent.includes('you cannot be shown images'), sent.length < 3000]).toEqual([true, true]);
});

test('only the newest 20 images are sent', async () => {
  const images = Array.from({ length: 21 }, (_, index) => png(30, index));
  const sent = await show('claude-sonnet-4-5', images.map(block));
  expect(images.map((image) => sent.includes(image))).toEqual([false, ...Array(20).fill(true)]);
});
