import { Encryption } from '@belay/auth';
import { isHostAllowed, SecretGuard } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { PushStore, type StoredPushConfig, type TaskHead } from '@belay/store';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { checkId } from './task-message.ts';
import { requireRightToChange, type TaskCaller, Tasks } from './tasks.ts';

const MOST_PER_TASK = 10;
const LONGEST_FIELD = 8192;

export interface PushConfig {
  readonly id: string;
  readonly url: string;
  /** Sent back in a header, so that the receiver can tell a notification from a forgery. */
  readonly token: string;
  readonly authentication?: { readonly scheme: string; readonly credentials: string } | undefined;
  /** The A2A version that its notifications are written in. */
  readonly version: string;
}

export const channelOf = (taskId: string, configId: string) => `task/${taskId}/${configId}`;

const purposeOf = (taskId: string, configId: string) => `push-config/${taskId}/${configId}`;

type OwnedPushConfig = PushConfig & { readonly owner: string };

export function readPushConfig({ taskId, id, config }: StoredPushConfig, encryption: Encryption): OwnedPushConfig {
  const read: OwnedPushConfig = JSON.parse(encryption.decryptIfEncrypted(config, purposeOf(taskId, id)));
  return read;
}

/** Where tasks' changes are posted. A configuration holds credentials, so only the key that saved it sees it. */
@Injectable()
export class PushConfigs {
  constructor(
    private readonly store: PushStore,
    private readonly tasks: Tasks,
    private readonly settings: Settings,
    private readonly secrets: SecretGuard,
    private readonly encryption: Encryption,
  ) {}

  /** It looks at the host's name. Each delivery checks the address that the name resolves to. */
  check({ id, url, token, authentication }: PushConfig): void {
    checkId("A push configuration's id", id);
    const address = url.length <= LONGEST_FIELD ? URL.parse(url) : null;
    if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password)
      throw invalid('The push URL must be an http:// or https:// address, with no user name or password in it.');
    if (!isHostAllowed(address, this.settings.allow.hosts))
      throw invalid(`Push notifications may not go to ${address.host}. List it under allow.hosts in belay.yaml.`);
    const fields = [token, authentication?.scheme ?? '', authentication?.credentials ?? ''];
    if (fields.some((field) => field.length > LONGEST_FIELD || /[^ -~]/.test(field)))
      throw invalid(`A push token, scheme or credentials must be plain ASCII, of at most ${LONGEST_FIELD} characters.`);
    this.secrets.check('The push configuration', id, url, ...fields);
  }

  async save(caller: TaskCaller, taskId: string, config: PushConfig): Promise<void> {
    const { task, all } = await this.#read(caller, taskId);
    requireRightToChange(caller, task);
    this.check(config);
    const owner = caller.principal.id;
    const same = all.find(({ id }) => id === config.id);
    if (same && same.owner !== owner) throw invalid('Another key has a push configuration of this id on the task.');
    if (!same && all.length >= MOST_PER_TASK) throw invalid(`A task has at most ${MOST_PER_TASK} push configurations.`);
    const saved = { namespace: task.namespace, taskId: task.id, id: config.id };
    const text = JSON.stringify({ ...config, url: new URL(config.url).href, owner });
    await this.store.save({ ...saved, config: this.encryption.encryptIfKeyed(text, purposeOf(task.id, config.id)) });
  }

  async list(caller: TaskCaller, taskId: string): Promise<PushConfig[]> {
    return (await this.#read(caller, taskId)).all.filter(({ owner }) => owner === caller.principal.id);
  }

  async get(caller: TaskCaller, taskId: string, id: string): Promise<PushConfig> {
    const config = (await this.list(caller, taskId)).find((candidate) => candidate.id === id);
    if (config) return config;
    throw new BelayError('task_not_found', `The task has no push configuration ${JSON.stringify(id.slice(0, 100))}.`);
  }

  /** Removing one that is not there is harmless. */
  async remove(caller: TaskCaller, taskId: string, id: string): Promise<void> {
    const { task, all } = await this.#read(caller, taskId);
    if (all.some((config) => config.id === id && config.owner === caller.principal.id))
      await this.store.remove(task, id, channelOf(task.id, id));
  }

  async #read(caller: TaskCaller, taskId: string): Promise<{ task: TaskHead; all: OwnedPushConfig[] }> {
    const task = await this.tasks.find(caller, taskId);
    const rows = await this.store.list(task);
    return { task, all: rows.map((row) => readPushConfig(row, this.encryption)) };
  }
}

function invalid(message: string): BelayError {
  return new BelayError('invalid_request', message);
}
