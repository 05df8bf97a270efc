import { Module } from '@nestjs/common';
import { OpenRequests } from './open-requests.ts';
import { useCases } from './use-cases.ts';

const providers = [...useCases(), OpenRequests];

/** The apps of one process get the same use cases, and so share a key's limits. */
@Module({ providers, exports: providers })
export class ServingModule {}
