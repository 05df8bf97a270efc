import { parseJsonBody } from '@belay/platform';
import { BelayError } from '@belay/workflow-model';
import { type ArgumentMetadata, StandardSchemaValidationPipe } from '@nestjs/common';

const MOST_ISSUES = 10;

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export function invalidRequest(issues: readonly Issue[]): BelayError {
  const problems = issues.slice(0, MOST_ISSUES).map(({ path = [], message }) => {
    const place = path.map((part) => String(typeof part === 'object' ? part.key : part)).join('.');
    return place === '' ? message : `${place}: ${message}`;
  });
  return new BelayError('invalid_request', `The request is not valid. ${problems.join('; ')}`);
}

export class ValidationPipe extends StandardSchemaValidationPipe {
  constructor() {
    super({ exceptionFactory: invalidRequest });
  }

  override transform<Value>(value: Value, metadata: ArgumentMetadata): Promise<Value> {
    const given = metadata.type === 'body' && metadata.schema ? parseJsonBody(value) : value;
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the base class claims to return what it is given.
    return super.transform(given as Value, metadata);
  }

  /** A user's `__proto__` key is data, and Belay never merges a request into another object. */
  protected override stripProtoKeys(): void {}
}
