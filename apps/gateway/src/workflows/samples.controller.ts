import { readdir, readFile } from 'node:fs/promises';
import { PACKAGE_ROOT } from '@belay/platform/this-package';
import { jsonValue } from '@belay/runtime';
import { BelayError, type Compilation, compileWorkflow, isWorkflowFileName } from '@belay/workflow-model';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Operation } from '../http/operation.ts';
import { type PageOfWhole, pageOfWhole, sendPart } from '../http/paging.ts';

const SHIPPED = new URL('examples/', PACKAGE_ROOT);
const listing = z.array(z.object({ name: z.string(), description: z.string().nullable(), file: z.string() }));

/** The workflows that ship with Belay: examples to run as they are, and templates to start from. */
@Controller('workflows')
export class SamplesController {
  @Get('examples')
  @Operation({ id: 'listExamples', summary: 'List the examples', headers: ['Link'], scopes: ['read'], reply: listing })
  async examples(@Query({ schema: pageOfWhole }) page: PageOfWhole, @Res({ passthrough: true }) reply: FastifyReply) {
    return sendPart(reply, await list('workflows'), page);
  }

  @Get('examples/:filename')
  @Operation({ id: 'getExample', summary: 'Get an example', scopes: ['read'], reply: jsonValue })
  example(@Param('filename') filename: string) {
    return definitionOf('workflows', filename);
  }

  @Get('templates')
  @Operation({
    id: 'listTemplates',
    summary: 'List the templates',
    headers: ['Link'],
    scopes: ['read'],
    reply: listing,
  })
  async templates(@Query({ schema: pageOfWhole }) page: PageOfWhole, @Res({ passthrough: true }) reply: FastifyReply) {
    return sendPart(reply, await list('templates'), page);
  }

  @Get('templates/:filename')
  @Operation({ id: 'getTemplate', summary: 'Get a template', scopes: ['read'], reply: jsonValue })
  template(@Param('filename') filename: string) {
    return definitionOf('templates', filename);
  }
}

const read = new Map<string, (Compilation & { file: string })[]>();

/** The files never change while Belay runs, so each folder is compiled once. */
async function readAll(folder: string) {
  const known = read.get(folder);
  if (known) return known;
  const files = (await readdir(new URL(folder, SHIPPED))).filter(isWorkflowFileName).toSorted();
  const samples = await Promise.all(
    files.map(async (file) => ({ file, ...compileWorkflow(await readFile(new URL(`${folder}/${file}`, SHIPPED))) })),
  );
  read.set(folder, samples);
  return samples;
}

async function list(folder: string): Promise<z.infer<typeof listing>> {
  const samples = await readAll(folder);
  return samples.flatMap(({ file, plan }) =>
    plan ? [{ name: plan.name, description: plan.description ?? null, file }] : [],
  );
}

/** The name is matched against the list of files and never used as a path, so it cannot lead out of the folder. */
async function definitionOf(folder: string, filename: string) {
  const samples = await readAll(folder);
  const found = samples.find(({ file }) => file === filename);
  if (found) return found.definition;
  throw new BelayError('not_found', `There is no such file. There are: ${samples.map(({ file }) => file).join(', ')}.`);
}
