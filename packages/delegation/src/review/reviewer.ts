import { type LoopEvent, type Model, runLoop, type Tool } from "@understudy/agent-loop";
import type { LoopBudgets } from "@understudy/agent-loop/options";
import { abbreviate } from "@understudy/base";
import type { Workspace } from "@understudy/tools";
import * as z from "zod";
import { pointsOf, REVIEWER_PROMPT, type ReviewSubject, reviewMessage } from "./brief.js";
import { confirmCitation } from "./citations.js";
import { type Judgement, judgementSchema, type Opinion } from "./opinion.js";

const MAX_POINT_CHARS = 80;
const MAX_WHY_CHARS = 500;
const MAX_CITATIONS = 5;

const judgementsSchema = z.object({ judgements: z.array(judgementSchema) });
type Judgements = z.output<typeof judgementsSchema>;

const finishTool: Tool<Judgements, Judgements> = {
  name: "Finish",
  description: "End the review with one judgement for each point.",
  inputSchema: judgementsSchema,
  readOnly: false,
  describe: () => "reviewer",
  execute: async (data) => ({ text: "Review received.", data }),
};

export interface ReviewSpec extends ReviewSubject {
  workspace: Pick<Workspace, "readText">;
  /** Read-only, and with no memory of what the worker read. */
  tools: readonly Tool[];
  model: Model;
  budgets: LoopBudgets;
  mask(text: string): string;
  signal: AbortSignal;
  onEvent(event: LoopEvent): void;
}

/** A point's judgement as far as the server could confirm it. `flaw` says why it counts as unknown. */
interface Confirmed {
  title: string;
  verdict: Judgement["verdict"];
  text: string;
  flaw?: string;
}

function confirmAll({ judgements }: Judgements, spec: ReviewSpec): Promise<Confirmed[]> {
  const confirm = async (point: string, index: number): Promise<Confirmed> => {
    const title = index === 0 ? "the objective" : JSON.stringify(abbreviate(point, MAX_POINT_CHARS));
    const given = judgements.filter((judgement) => judgement.point === index + 1);
    const judgement = given.find(({ verdict }) => verdict === "unmet") ?? given[0];
    if (!judgement) return { title, verdict: "unknown", text: "It was not judged.", flaw: `Judge point ${index + 1}.` };
    const { verdict, citations } = judgement;
    const why = abbreviate(judgement.why.replace(/\s+/g, " "), MAX_WHY_CHARS);
    const cited = citations.slice(0, MAX_CITATIONS).map((each) => confirmCitation(each, spec.workspace, spec.changes));
    const places = (await Promise.all(cited)).filter(Boolean);
    if (places.length > 0) return { title, verdict, text: `${why} (${places.join(", ")})` };
    if (verdict === "unknown") return { title, verdict, text: why };
    const flaw = `No citation of point ${index + 1} has its quote at its line.`;
    return { title, verdict: "unknown", text: `It said ${verdict}, with no true citation: ${why}`, flaw };
  };
  return Promise.all(pointsOf(spec.contract).map(confirm));
}

export const notReviewed = (cause: string): Opinion => ({
  summary: "Not reviewed.",
  findings: [],
  doubts: [`The change was not reviewed. ${cause}`],
});

/** Has a fresh conversation judge a change against its contract. */
export async function reviewChange(spec: ReviewSpec): Promise<Opinion> {
  const { model, tools, budgets, signal, onEvent } = spec;
  let wasCorrected = false;
  const { stop, conclusion } = await runLoop({
    model,
    tools,
    budgets,
    signal,
    onEvent,
    finish: finishTool,
    messages: [
      { role: "system", text: REVIEWER_PROMPT },
      { role: "user", text: spec.mask(reviewMessage(spec)) },
    ],
    async review(reached) {
      if (reached.kind !== "report" || wasCorrected) return undefined;
      wasCorrected = true;
      const flaws = (await confirmAll(reached.report, spec)).flatMap(({ flaw }) => flaw ?? []);
      return flaws.length > 0 ? `${flaws.join("\n")}\nRead the lines, then Finish again with every point.` : undefined;
    },
  });
  if (conclusion?.kind !== "report") return notReviewed("message" in stop ? stop.message : "It gave no judgements.");
  const points = await confirmAll(conclusion.report, spec);
  const those = (wanted: Judgement["verdict"]) => points.filter(({ verdict }) => verdict === wanted);
  return {
    summary: `${those("met").length} of ${points.length} met, ${those("unmet").length} unmet, ${those("unknown").length} unknown.`,
    findings: those("unmet").map(({ title, text }) => `The review finds ${title} unmet: ${text}`),
    doubts: those("unknown").map(({ title, text }) => `The review could not judge ${title}: ${text}`),
  };
}
