import * as z from "zod";

/** For each of a tool's arguments, what other tools call it. */
export type Aliases = Record<string, readonly string[]>;

const bare = (name: string) => name.replace(/[_-]/g, "").toLowerCase();

/**
 * Takes a tool's arguments under other tools' names too, in any case style. What is still unknown after that
 * stays in the value, so that the reply can name it.
 */
export function withAliases<Shape extends z.ZodRawShape>(
  shape: Shape,
  aliases: Aliases,
  complete = (input: Record<string, unknown>) => input,
): z.ZodType<z.output<z.ZodObject<Shape>> & { unknown_arguments?: string[] }> {
  const names = Object.keys(shape);
  const meant = new Map(names.flatMap((name) => [name, ...(aliases[name] ?? [])].map((alias) => [bare(alias), name])));
  const rename = (value: unknown) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    const given = new Map(Object.entries(value));
    for (const [alias, field] of [...given]) {
      if (names.includes(alias)) continue;
      const name = meant.get(bare(alias));
      if (field === null || field === undefined) given.delete(alias);
      else if (name) {
        const merged = merge(given.get(name), retype(field, shape[name]));
        if (merged !== undefined) given.set(name, merged).delete(alias);
      }
    }
    return complete(Object.fromEntries(given));
  };
  // Some hosts refuse a schema that names additional properties.
  const fields = z.looseObject(shape).meta({ additionalProperties: undefined });
  return z.preprocess(rename, fields).transform((input) => {
    const unknown = Object.keys(input).filter((name) => !names.includes(name));
    const known = Object.fromEntries(Object.entries(input).filter(([name]) => names.includes(name)));
    return { ...(known as z.output<z.ZodObject<Shape>>), ...(unknown.length > 0 && { unknown_arguments: unknown }) };
  });
}

/** One argument given under two names: lists add up, so that no filter is lost. Undefined if the two conflict. */
function merge(known: unknown, other: unknown): unknown {
  if ((known ?? "") === "" || known === other) return other;
  return Array.isArray(known) || Array.isArray(other) ? [known, other].flat() : undefined;
}

/** A host knows no type for a name that is not listed, so a number or a flag may arrive as text. */
function retype(field: unknown, schema: z.core.$ZodType | undefined): unknown {
  const isLiteral = typeof field === "string" && /^(?:0|[1-9]\d*|true|false)$/.test(field);
  return isLiteral && schema && !z.safeParse(schema, field).success ? JSON.parse(field) : field;
}
