import { isReservedName, type Person } from '@belay/runtime';
import type { z } from 'zod';
import { expandVariables, type FileReading, reportProblem } from './file-reading.ts';
import { readNamespaces } from './read-tools.ts';
import type { personSchema } from './schema.ts';

/** One mailbox, and nothing that a mail header would read as a list, a name or a comment. */
export function isMailAddress(text: string): boolean {
  return text.length <= 254 && /^[^\s\p{C}@<>()[\],;:"\\]+@[^\s\p{C}@<>()[\],;:"\\]+$/u.test(text);
}

const CONTACTS = {
  email: { isValid: isMailAddress, what: 'mail address', hint: 'Write one address, as lead@example.com.' },
  slack: {
    isValid: (id: string) => /^[UW][A-Z\d_]+$/.test(id),
    what: 'Slack member id',
    hint: 'It looks like U012AB3CD. In Slack, open the profile and choose "Copy member ID".',
  },
};

export function readPeople(
  file: FileReading,
  written: Record<string, z.output<typeof personSchema>>,
): Map<string, Person> {
  const people = new Map<string, Person>();
  const owners = new Map<string, string>();
  for (const [name, entry] of Object.entries(written)) {
    const refuse = (at: (string | number)[], message: string, hint: string) =>
      reportProblem(file, ['people', name, ...at], { code: 'bad_person', message, hint }, at[0] ? undefined : 'key');
    const checkName = (text: string, at: (string | number)[]) => {
      if (isReservedName(text))
        refuse(
          at,
          `"${text}" stands for the operator or a trigger, so it is no person's name or role.`,
          'Choose another.',
        );
      else if (!/^(?! )[^\p{C}]{1,200}(?<! )$/u.test(text))
        refuse(at, 'A name or a role must be 1 to 200 visible characters.', 'Choose another.');
    };
    const readContact = (key: keyof typeof CONTACTS) => {
      const given = entry[key];
      if (given === undefined) return undefined;
      const value = expandVariables(file, given, ['people', name, key]).trim();
      if (value.includes('${')) return undefined;
      const { isValid, what, hint } = CONTACTS[key];
      const owner = owners.get(value.toLowerCase());
      if (!isValid(value)) refuse([key], `This is not a ${what}.`, hint);
      else if (owner !== undefined)
        refuse([key], `${owner} has the same ${what}, so one person could approve as two.`, 'Give each their own.');
      owners.set(value.toLowerCase(), name);
      return value;
    };
    checkName(name, []);
    for (const [index, role] of entry.roles.entries()) checkName(role, ['roles', index]);
    const contacts = { email: readContact('email'), slack: readContact('slack') };
    people.set(name, { name, ...contacts, roles: entry.roles, ...readNamespaces(entry.namespaces) });
  }
  return people;
}
