import { namesIn, textOf } from "@understudy/base";

const CLOSE_ON_EXEC = 0o2000000;

/** Descriptors that whoever started this process left open. On Linux, Node would hand them on to a command. */
export const inheritedDescriptors = (): number[] =>
  namesIn("/proc/self/fdinfo")
    .filter((name) => {
      const flags = /^flags:\s*(\d+)/m.exec(textOf(`/proc/self/fdinfo/${name}`) ?? "")?.[1];
      return flags !== undefined && (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
    })
    .map(Number);
