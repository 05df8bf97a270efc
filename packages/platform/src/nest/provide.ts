import type { FactoryProvider, ValueProvider } from '@nestjs/common';

/** A class, abstract or not, used as an injection token. */
type Token<Instance> = abstract new (...parameters: never[]) => Instance;

/** Nest's `useValue`, with the value checked against its token. */
export function provideValue<Instance>(token: Token<Instance>, value: NoInfer<Instance>): ValueProvider {
  return { provide: token, useValue: value };
}

/**
 * Nest's `useFactory`, with the factory's argument and result checked against the tokens. It is for classes that
 * cannot carry Nest's decorators, such as those of the runtime. An app's own classes are simply `@Injectable()`.
 */
export function provide<Instance, Needs extends object>(
  token: Token<Instance>,
  needs: { readonly [Name in keyof Needs]: Token<Needs[Name]> },
  create: (needs: Needs) => NoInfer<Instance>,
): FactoryProvider {
  const names = Object.keys(needs);
  return {
    provide: token,
    inject: Object.values(needs),
    useFactory: (...instances: unknown[]) =>
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- Nest passes an instance of each token, in order
      create(Object.fromEntries(names.map((name, index) => [name, instances[index]])) as Needs),
  };
}
