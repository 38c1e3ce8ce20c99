import { words } from "../words.js";
import type { Reason, Rule } from "./rule.js";

export type Role = "flag" | "value" | "text" | "chdir" | "module";

export interface Option {
  name: string;
  role?: Role | undefined;
  /** Present when it was joined to the name. */
  value?: string | undefined;
  refused?: Reason | undefined;
}

/** Options that name tests or patterns in whichever tool has them. */
const ALWAYS_TEXT = `--grep --grep-invert --fgrep --filter --testNamePattern --test-name-pattern --test-skip-pattern
  --testPathPattern --testPathPatterns --testPathIgnorePatterns --testRegex --exclude --extend-exclude --ignore-pattern
  --ignore-glob --omit --skip --match --name --example --base --base-href --public-path --public-url --route --url`;

/** The options of a program and of the subcommands entered so far. */
export class Grammar {
  private readonly roles = new Map<string, Role>();
  private readonly refusals = new Map<string, Reason>();
  private readonly spelling: Rule["spelling"];
  private readonly abbreviates: boolean;

  constructor(chain: readonly Rule[], leading: boolean) {
    this.spelling = chain.findLast((rule) => rule.spelling)?.spelling;
    this.abbreviates = chain.some((rule) => rule.abbreviates);
    this.learn(this.roles, { text: ALWAYS_TEXT });
    for (const { flags, values, text, chdir, module, options } of chain) {
      this.learn(this.roles, { flag: flags, value: values, text, chdir, module });
      this.learn(this.refusals, options);
    }
    if (leading) this.learn(this.refusals, chain.at(-1)?.leadingOptions);
  }

  /** The options in one word that starts with a dash. */
  read(word: string): Option[] {
    const equals = word.indexOf("=");
    const whole = equals < 0 ? this.describe(word) : this.describe(word.slice(0, equals), word.slice(equals + 1));
    if (word.startsWith("--") || this.spelling === "words" || whole.role || whole.refused) return [whole];
    if (this.spelling === "clusters") return this.readCluster(word);
    const first = this.describe(word.slice(0, 2), word.slice(2));
    return [first.refused || (first.role && first.role !== "flag") ? first : whole];
  }

  private readCluster(word: string): Option[] {
    const options: Option[] = [];
    for (let at = 1; at < word.length; at++) {
      const option = this.describe(`-${word.charAt(at)}`);
      if (option.role && option.role !== "flag")
        return [...options, { ...option, value: word.slice(at + 1) || undefined }];
      options.push(option);
    }
    return options;
  }

  private describe(name: string, value?: string): Option {
    const key = this.key(name);
    const role = this.roles.get(key);
    const shortened = this.abbreviates && !role && key.length > 2 && name.startsWith("--");
    const refused =
      this.refusals.get(key) ??
      (shortened ? [...this.refusals].find(([full]) => full.startsWith(key))?.[1] : undefined);
    return { name, value, role, refused };
  }

  /** Many parsers take `--script-shell`, `--script_shell` and `--scriptShell` alike. */
  private key(name: string): string {
    const long = name.startsWith("--") || (this.spelling === "words" && name.length > 2);
    return long ? `--${name.replace(/[-_]/g, "").toLowerCase()}` : name;
  }

  private learn<T extends string>(into: Map<string, T>, lists: Partial<Record<T, string | undefined>> = {}): void {
    for (const [meaning, names] of entriesOf(lists)) {
      for (const name of words(names ?? "")) into.set(this.key(name), meaning);
    }
  }
}

export function entriesOf<K extends string, V>(record: Partial<Record<K, V>> = {}): [K, V][] {
  return Object.entries(record) as [K, V][];
}
