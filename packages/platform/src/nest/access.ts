import { SetMetadata } from '@nestjs/common';

export const IS_PUBLIC = 'belay:public';

/** Every other route needs a key. */
export const Public = () => SetMetadata(IS_PUBLIC, true);
