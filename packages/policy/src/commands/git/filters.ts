/** Lists the content filters that git's configuration defines. It exits with 1 when there are none. */
export const FILTER_PROBE = ["config", "-z", "--name-only", "--get-regexp", String.raw`^filter\.`];

/**
 * Variables that switch off every filter in the probe's output. Git runs filters whenever it reads the working tree,
 * and has no switch for all of them. Variables carry any name, where `-c` would split one at `=`.
 */
export function filterOverrides(probeOutput: string): Record<string, string> {
  const drivers = new Set(
    probeOutput
      .split("\0")
      .filter((key) => key.startsWith("filter."))
      .map((key) => key.slice(0, key.lastIndexOf("."))),
  );
  const keys = [...drivers].flatMap((driver) =>
    ["clean", "smudge", "process", "required"].map((key) => `${driver}.${key}`),
  );
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(keys.length)],
    ...keys.flatMap((key, index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, ""],
    ]),
  ]);
}
