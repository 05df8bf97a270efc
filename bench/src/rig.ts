import { ADMIN_KEY, Project, startPostgres, type TestRedis } from '@belay/testkit';

interface RigOptions {
  /** It is stopped with the rig. */
  readonly redis?: TestRedis | undefined;
  readonly env?: Readonly<Record<string, string>>;
}

/** A project with these settings, on a Postgres of its own. None of Belay's processes is started yet. */
export async function openRig(settings: object, { redis, env }: RigOptions = {}) {
  const postgres = await startPostgres();
  const servers = { DATABASE_URL: postgres.url, REDIS_URL: redis?.url };
  const project = await Project.create(settings, { ...servers, BELAY_ADMIN_KEY: ADMIN_KEY, ...env });
  const close = async () => {
    await project.dispose();
    await Promise.all([redis?.stop(), postgres.stop()]);
  };
  return { project, postgres, close };
}
