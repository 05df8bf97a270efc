import { Project } from '@belay/testkit';
import { drive, figure, median } from './measure.ts';

const CASES = 100;

/** The whole command, from the start of its process. */
export async function cases(): Promise<void> {
  const call = (id: string) => ({ id, type: 'mcp', server: 'shop', tool: id, arguments: { order: '$input.order' } });
  const steps = [
    { ...call('lookup'), next: 'review' },
    { id: 'review', type: 'approval', prompt: 'Refund $input.order?', next: 'pay' },
    { ...call('pay'), retries: 1, output: 'paid', next: 'done' },
    { id: 'done', type: 'end', result: '$paid' },
  ];
  const written = Array.from({ length: CASES }, (_, order) => ({
    name: `order ${order}`,
    input: { order },
    mocks: { lookup: { result: { total: 900 } }, pay: [{ error: 'declined' }, { result: { order } }] },
    answers: { review: { approved: true } },
    expect: { output: { order }, calls: ['lookup', 'pay', 'pay'] },
  }));
  const project = await Project.create();
  try {
    await project.write('refund.json', { name: 'Refund', steps });
    await project.write('refund.test.yaml', { workflow: './refund.json', cases: written });
    const { latencies } = await drive(5, 1, async () => {
      const { stdout, stderr } = await project.run(['test']);
      if (!stdout.includes(`${CASES} passed, 0 failed`)) throw new Error(`The cases did not pass.\n${stdout}${stderr}`);
    });
    console.log(`\nbelay test, median of 5\n  ${CASES} cases of four steps: ${figure(median(latencies))} ms`);
  } finally {
    await project.dispose();
  }
}
