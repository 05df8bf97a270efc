import { Project } from '@belay/testkit';
import { figure } from './measure.ts';
import { idleCpu, memoryMb } from './usage.ts';

/** `belay up` with nothing configured, so with its private Postgres, which is stopped between the starts. */
export async function footprint(): Promise<void> {
  const project = await Project.create();
  try {
    await (await project.serve('up')).process.stop();
    const began = performance.now();
    const { process: server } = await project.serve('up');
    const seconds = (performance.now() - began) / 1000;
    const cpu = await idleCpu(server.pid);
    console.log('\nbelay up, Postgres aside');
    console.log(
      `  ready in ${figure(seconds, 1)} s on a second start; idles at ${figure(memoryMb(server.pid))} MB and ${figure(cpu, 1)}% of a core`,
    );
    await server.stop();
  } finally {
    await project.dispose();
  }
}
