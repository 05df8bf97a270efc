import { expect, test } from 'vitest';
import { shownMessages } from './shown-messages.ts';

const png = (filler) => ({ type: 'image', mimeType: 'image/png', data: `iVBORw0KGgo${filler.repeat(101)}` });

test('an image in arguments that an approver edited reaches the model as an image, and never as base64', () => {
  const turn = { tool_calls: [{ id: 'c', name: 'post', arguments: {} }] };
  const outcomes = [{ value: png('A'), edited_arguments: { picture: png('B') } }];

  const [{ turns }] = shownMessages({ prompt: 'Go', history: [{ turn, outcomes }] }, 10_000, true);

  const [{ text, note, images }] = turns[0].results;
  expect(text).toMatch(/An approver changed.*\[Image 2: image\/png.*\n.*\[Image 1: image\/png/);
  expect(text + note).not.toContain('iVBOR');
  expect(images.map(({ base64 }) => base64)).toEqual([png('A').data, png('B').data]);
});
