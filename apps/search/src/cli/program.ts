import { createLogger, forTerminal } from "@understudy/mcp-kit";
import type { Web, WebReply } from "@understudy/web";
import { fetchInputSchema, readInputSchema, searchInputSchema } from "@understudy/web/schemas";
import { Command } from "commander";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { openService } from "../service.js";
import { type Environment, readSettings, type Settings } from "../settings.js";
import { diagnose } from "./check.js";
import { renderPages, renderReading, renderSearch } from "./render.js";
import { readWholeSection } from "./whole-section.js";

const REFRESH = "ask again, even if the same was asked in the last ten minutes";

/** Left to itself, a repeated option keeps only its last value. */
const collect = (value: string, earlier: string[] = []) => [...earlier, value];

const print = (text: string) => process.stdout.write(`${forTerminal(text)}\n`);

export async function runCommandLine(argv: string[], env: Environment): Promise<void> {
  const program = new Command("deepseek-search-mcp")
    .description("Search and read the web through DeepSeek. Without arguments, serves MCP over stdio.")
    .version(manifest.version)
    .option("--check", "diagnose the key, the settings and the archive")
    .option("--live", "with --check, also ask the API for the balance (free)")
    .option("--json", "print JSON")
    // Otherwise the program would take a command's value, as in `--query --version`, for an option of its own.
    .enablePositionalOptions();
  const wantsJson = () => [program, ...program.commands].some((command) => command.opts().json);

  function fail(code: string, message: string): void {
    process.exitCode = 1;
    if (wantsJson()) print(JSON.stringify({ error: { code, message } }));
    else process.stderr.write(`${forTerminal(message)}\n`);
  }

  async function run<Input, Output>(
    schemaFor: (limits: Settings["options"]) => z.ZodType<Input>,
    given: object,
    call: (web: Web, input: Input) => Promise<WebReply<Output>>,
    render: (output: Output) => string,
  ): Promise<void> {
    const read = readSettings(env);
    if (!read.ok) return fail("TOOL_ERROR", read.problems.join("\n"));
    const input = schemaFor(read.settings.options).safeParse(given);
    if (!input.success) return fail("TOOL_ERROR", z.prettifyError(input.error));
    // Each command is a process of its own, which remembers nothing but the archive.
    const web = openService({ ...read.settings, options: { ...read.settings.options, archive_all: true } });
    const reply = await call(web, input.data).finally(web.close);
    if (reply.ok) print(wantsJson() ? JSON.stringify(reply.value) : render(reply.value));
    else fail(reply.code, createLogger({ secrets: [read.settings.client.apiKey] }).mask(reply.message));
  }

  program.allowExcessArguments().action(async ({ check, live, json }) => {
    if (program.args.length > 0) program.error(`error: unknown command '${forTerminal(program.args[0] ?? "")}'`);
    if (!check) program.help({ error: true });
    const checks = await diagnose(env, live === true);
    const ok = checks.every((finding) => finding.ok);
    const lines = checks.map((finding) => `${finding.ok ? "ok  " : "FAIL"} ${finding.name}: ${finding.detail}`);
    print(json ? JSON.stringify({ ok, checks }) : lines.join("\n"));
    if (!ok) process.exitCode = 1;
  });

  const command = (usage: string, summary: string) =>
    program.command(usage).description(summary).allowExcessArguments(false).option("--json", "print the tool's reply");

  command("search [words...]", "search the web for these words, or else for those of --question")
    .showHelpAfterError('(To leave something out, quote the whole query: "rust -site:a.com")')
    .option("--question <text>", "print the passages of the result pages that best answer this")
    .option("--include-domains <list>", "search only these, separated by commas", collect)
    .option("--exclude-domains <list>", "leave these out", collect)
    .option("--count <number>", "results wanted, 1-50 (default 10)", Number)
    .option("--need-content", "also save the pages' text, for `read --query`")
    .option("--ori-question <text>", "the user's own words, as a hint to the search engine")
    .option("--localization <ip>", "an IP address whose region to favour")
    .option("--refresh", REFRESH)
    .action((words: string[], { json: _json, ...options }) =>
      run(
        () => searchInputSchema,
        { query: words.join(" "), ...options },
        (web, input) => web.search(input),
        renderSearch,
      ),
    );

  command("fetch <url>", "read a page")
    .option("--query <text>", "print only the passages that best answer this")
    .option("--limit <number>", "size of the reply in characters", Number)
    .option("--refresh", REFRESH)
    .action((url, { json: _json, ...options }) =>
      run(fetchInputSchema, { url, ...options }, (web, input) => web.fetch(input), renderReading),
    );

  command("read <result_id>", "print a saved result, or a part of it")
    .option("--query <text>", "print the passages that best answer this")
    .option("--find <text>", "count and show literal matches")
    .option("--section <name>", "print the text under a heading, or one entry of a manual")
    .option("--offset <number>", "where to start", Number)
    .option("--limit <number>", "characters to print", Number)
    .action((result_id, { json: _json, ...options }) => {
      const given = { result_id, ...options };
      const { query, find, section, limit } = options;
      if (wantsJson() || query || find || (section && limit !== undefined)) {
        return run(readInputSchema, given, (web, input) => web.read(input), renderReading);
      }
      if (section) return run(readInputSchema, given, readWholeSection, renderReading);
      return run(
        (limits) => readInputSchema({ ...limits, max_output_chars: Number.MAX_SAFE_INTEGER }),
        given,
        (web, { offset }) => web.readWhole(result_id, offset),
        (pages) => renderPages(pages, limit),
      );
    });

  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  await program.parseAsync(argv);
}
