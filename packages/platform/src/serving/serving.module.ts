import { type DynamicModule, Module } from '@nestjs/common';
import { OpenRequests } from './open-requests.ts';
import { useCases } from './use-cases.ts';

@Module({})
class ServingModule {}

const modules = new Map<string, DynamicModule>();

/** Nest tells modules apart by reference. Apps in one process get the same one, and so share a key's limits. */
export function servingModule(adminKey: string): DynamicModule {
  const providers = [...useCases(adminKey), OpenRequests];
  const module = modules.get(adminKey) ?? { module: ServingModule, providers, exports: providers };
  modules.set(adminKey, module);
  return module;
}
