import { listedSchema } from "../../packages/mcp-kit/src/index.js";

type Schema = Parameters<typeof listedSchema>[0];
type Field = ReturnType<typeof listedSchema>;

const cell = (text: string) => text.replaceAll("|", "\\|").replaceAll("\n", " ");
export const code = (value: unknown) => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

const isField = (value: unknown): value is Field =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function typeOf(field: Field): string {
  if (field.enum) return field.enum.map(code).join(", ");
  if (field.anyOf) return field.anyOf.map(typeOf).join(" or ");
  if (field.type === "array") return isField(field.items) ? `list of ${typeOf(field.items)}` : "list";
  return [field.type ?? "string"].flat().join(" or ");
}

export function fieldTable(schema: Schema, io: "input" | "output"): string {
  const { properties = {}, required = [] } = listedSchema(schema, io);
  const rows = Object.entries(properties).flatMap(([name, field]) =>
    isField(field) ? [[code(name) + (required.includes(name) ? "" : "?"), typeOf(field), field.description ?? ""]] : [],
  );
  return rows.length > 0 ? table(["Field", "Type", "Meaning"], rows) : "It takes no arguments.";
}

/** The type, default and meaning of one setting. */
export function settingCells(schema: Schema): string[] {
  const field = listedSchema(schema, "output");
  const preset = schema.safeParse(undefined).data;
  return [typeOf(field), preset === undefined ? "" : code(preset), schema.description ?? ""];
}
