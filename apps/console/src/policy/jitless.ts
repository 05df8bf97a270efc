import { config } from 'zod/v4/core';

// Otherwise zod tries `new Function` when its first schema is built, and the browser reports a violation.
config({ jitless: true });
