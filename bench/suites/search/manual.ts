import type { Page } from "@understudy/deepseek-sim";

const WORDS =
  `the of a to is and in that for when if with be this by an are or it as not file stream option value returns
  callback default error buffer path process event method object string number called before after socket request timeout
  directory module function argument data read write close open promise worker signal limit encoding connection server
  client handle emitted specified otherwise available platform behaviour memory queue length position naïve — 缓存`.split(
    /\s+/,
  );

/** The same manual every time: sections of prose, whose early words are the commonest, and of unfenced code. */
export function manualOf(bytes: number): Page {
  let seed = 1;
  const word = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return WORDS[Math.floor((seed / 2_147_483_647) ** 2 * WORDS.length)];
  };
  const sentence = () => `The ${Array.from({ length: 14 }, word).join(" ")}.`;
  const paragraph = () => Array.from({ length: 4 }, sentence).join(" ");
  const sections = ["# Manual"];
  for (let number = 0, size = 0; size < bytes; number++) {
    const code = `# open it first\nconst handle = api.call${number}({ retries: 3 });`;
    const section = [
      `## api.call${number}(options)`,
      questionAbout(number).answer,
      paragraph(),
      code,
      paragraph(),
    ].join("\n\n");
    sections.push(section);
    size += Buffer.byteLength(section) + 2;
  }
  return { title: "Manual", content: sections.join("\n\n") };
}

export function questionAbout(section: number): { query: string; answer: string } {
  return {
    query: `How long is the default timeout of api.call${section} before the connection is closed?`,
    answer: `It waits ${1000 + section} ms by default.`,
  };
}
