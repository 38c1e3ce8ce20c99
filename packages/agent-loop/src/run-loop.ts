import type { Conclusion, LoopOutcome, LoopSpec, LoopStop } from "./spec.js";
import { type Notices, noticeMessages, wordNotices } from "./text/notices.js";
import { type LoopState, startLoop } from "./turn/loop-state.js";
import { takeTurn } from "./turn/take-turn.js";

const REPEATING: LoopStop = {
  kind: "repeating",
  message: "The model kept repeating itself with the same results, so the job was stopped.",
};

/** Lets a model work with tools until it concludes or a limit stops it. The history is always valid to resume. */
export async function runLoop<Report>(spec: LoopSpec<Report>): Promise<LoopOutcome<Report>> {
  const loop = startLoop(spec);
  const { conversation, deadline, meter, repeats } = loop;
  const notices = wordNotices(spec.finish?.name);
  let conclusion: Conclusion<Report> | undefined;
  let reminder: string | undefined;
  let reminded = false;
  let refusedWork = false;
  const end = (stop: LoopStop) => ({ stop, ...(conclusion && { conclusion }), messages: conversation.messages });

  try {
    for (;;) {
      const closing = repeats.stuck ? "repeating" : meter.ending();
      const pending = [...(reminder ? [reminder] : []), ...advise(loop, notices, closing)];
      const turn = await takeTurn(loop, noticeMessages(pending), closing !== undefined);
      if ("stop" in turn) return end(closing === "repeating" && turn.stop.kind === "budget" ? REPEATING : turn.stop);
      refusedWork ||= turn.refusedWork;

      const textOnly = turn.calls.length === 0 && !turn.flaw;
      const answered = textOnly && (reminded || !spec.finish);
      let reached: Conclusion<Report> | undefined;
      // The finishing tool's own type says what its data is.
      if (turn.finished) reached = { kind: "report", report: turn.finished.data as Report };
      else if (answered || (textOnly && closing)) reached = { kind: "text", text: turn.message.text };
      conclusion = reached ?? conclusion;

      if (!reached && deadline.passed()) return end(loop.interruption());
      if (closing === "repeating") return end(REPEATING);
      // Text that was denied its reminder may only announce more work, so it is kept but not vouched for.
      if (closing) return end(meter.stop(closing, refusedWork || !(turn.finished || answered)));
      if (!reached) {
        reminded = textOnly || (reminded && turn.calls.length === 0);
        reminder = turn.flaw ? notices[turn.flaw] : textOnly ? notices.textOnly : undefined;
        if (!reminder && repeats.needsReminder) reminder = notices.repeating;
        continue;
      }

      const { review } = spec;
      if (!review || meter.ending() || repeats.stuck) return end({ kind: "concluded" });
      const reviewed = reached;
      const objection = await deadline.run((signal) => review(reviewed, signal));
      if (deadline.passed()) return end(loop.interruption());
      if (objection === undefined) return end({ kind: "concluded" });
      conversation.append([{ role: "user", text: objection }]);
      reminder = undefined;
      reminded = false;
    }
  } finally {
    deadline.dispose();
  }
}

function advise({ meter }: LoopState, notices: Notices, closing: string | undefined): string[] {
  if (closing) return [notices.closing(closing === "repeating" ? "you keep repeating yourself" : closing)];
  const left = meter.takeWarnings();
  return left.length > 0 ? [notices.nearEnd(left)] : [];
}
