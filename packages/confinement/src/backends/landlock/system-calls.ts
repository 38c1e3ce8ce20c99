/** Numbers on x86-64 and on arm64, which lacks the oldest calls. */
const NUMBERS = {
  add_key: [248, 217],
  capset: [126, 91],
  chmod: [90],
  chown: [92],
  clone: [56, 220],
  connect: [42, 203],
  fchmod: [91, 52],
  fchmodat: [268, 53],
  fchmodat2: [452, 452],
  fchown: [93, 55],
  fchownat: [260, 54],
  file_setattr: [469, 469],
  fremovexattr: [199, 16],
  fsetxattr: [190, 7],
  futimesat: [261],
  getxattr: [191, 8],
  io_uring_setup: [425, 425],
  ioctl: [16, 29],
  keyctl: [250, 219],
  landlock_add_rule: [445, 445],
  landlock_create_ruleset: [444, 444],
  landlock_restrict_self: [446, 446],
  lchown: [94],
  lremovexattr: [198, 15],
  lsetxattr: [189, 6],
  open: [2],
  openat: [257, 56],
  openat2: [437, 437],
  pidfd_getfd: [438, 438],
  pidfd_open: [434, 434],
  prctl: [157, 167],
  removexattr: [197, 14],
  removexattrat: [466, 466],
  request_key: [249, 218],
  rt_sigprocmask: [14, 135],
  seccomp: [317, 277],
  sendmmsg: [307, 269],
  sendmsg: [46, 211],
  sendto: [44, 206],
  setsockopt: [54, 208],
  setxattr: [188, 5],
  setxattrat: [463, 463],
  signalfd4: [289, 74],
  socket: [41, 198],
  socketpair: [53, 199],
  truncate: [76, 45],
  utime: [132],
  utimensat: [280, 88],
  utimes: [235],
} satisfies Record<string, number[]>;

export type CallName = keyof typeof NUMBERS;

export interface Architecture {
  /** Its AUDIT_ARCH_* value. */
  audit: number;
  calls: ReadonlyMap<string, number>;
}

const AUDIT = { x64: 0xc000003e, arm64: 0xc00000b7 };

export function architectureOf(name: string): Architecture | undefined {
  if (name !== "x64" && name !== "arm64") return undefined;
  const column = name === "x64" ? 0 : 1;
  const calls = Object.entries(NUMBERS).flatMap(([call, numbers]) => {
    const number = numbers[column];
    return number === undefined ? [] : [[call, number] as const];
  });
  return { audit: AUDIT[name], calls: new Map(calls) };
}
