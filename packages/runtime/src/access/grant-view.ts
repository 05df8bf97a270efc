import { z } from 'zod';

const server = z.string().describe("The server's or service's name, or a2a:NAME for an agent.");
const user = z.string().nullable().describe('Whose own it is. Null unless the server is per_user.');

export const grantSchema = z
  .object({
    server,
    user,
    connected: z.boolean(),
    scopes: z.array(z.string()),
    granted_by: z.string().nullable(),
    granted_at: z.iso.datetime().nullable(),
  })
  .meta({ id: 'Grant', description: "A person's consent to Belay's calls to one server." });

export const loginSchema = z
  .object({
    id: z.uuid(),
    server,
    user,
    url: z.string().describe('The address to open in a browser.'),
    status: z.enum(['pending', 'connected', 'failed', 'expired']),
    error: z.string().nullable().describe('Why the latest attempt failed. The address can be opened again.'),
    expires_at: z.iso.datetime(),
  })
  .meta({ id: 'Login' });

export const logoutSchema = z.object({ server, user, was_connected: z.boolean() }).meta({ id: 'Logout' });

export type Grant = z.infer<typeof grantSchema>;
export type Login = z.infer<typeof loginSchema>;
export type Logout = z.infer<typeof logoutSchema>;
