import { bareNumberText, isJsonObject, type Json, type JsonObject, ownField } from '@belay/workflow-model';

const PLAIN = /^(?!=\?base64\?.*\?=$)[\x21-\x7e](?:[\t\x20-\x7e]*[\x21-\x7e])?$/;

/** From 2026-07-28, an argument whose schema has `x-mcp-header` must be repeated in a header, for routers to read. */
export function parameterHeaders(schema: Json | undefined, args: JsonObject): Record<string, string> {
  const headers: Record<string, string> = {};
  if (!isJsonObject(schema) || !isJsonObject(schema.properties)) return headers;
  for (const [name, property] of Object.entries(schema.properties)) {
    const given = ownField(args, name);
    const value = bareNumberText(given) ?? given;
    const header = isJsonObject(property) ? property['x-mcp-header'] : undefined;
    if (isJsonObject(value)) Object.assign(headers, parameterHeaders(property, value));
    else if (typeof header === 'string' && value !== undefined && typeof value !== 'object') {
      const text = String(value);
      headers[`Mcp-Param-${header}`] = PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
    }
  }
  return headers;
}
