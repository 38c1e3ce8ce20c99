import type { Web, WebReply } from "@understudy/web";
import type { ReadInput, ReadOutput } from "@understudy/web/schemas";

/** Joins the pages of a section, which only a model needs one at a time. */
export async function readWholeSection(web: Web, input: ReadInput): Promise<WebReply<ReadOutput>> {
  let text = "";
  for (let { offset } = input; ; ) {
    const page = await web.read({ ...input, offset, limit: Number.MAX_SAFE_INTEGER });
    if (!page.ok) return page;
    text += page.value.text;
    if (typeof page.value.next_offset !== "number") return { ok: true, value: { ...page.value, text } };
    offset = page.value.next_offset;
  }
}
