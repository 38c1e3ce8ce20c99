import { constants } from "node:os";
import type { Architecture, CallName } from "./system-calls.js";

/** One instruction of classic BPF. */
type Step = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const [LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x54, 0x15, 0x35, 0x06] as const;
const [NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT] = [0, 4, 16] as const;
const X32_CALLS = 0x4000_0000;

const [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK] = [1, 2, 10, 16] as const;
const [SOCK_STREAM, SOCK_SEQPACKET, SOCKET_TYPE, NETLINK_ROUTE] = [1, 5, 0xf, 0] as const;
const [SOL_SOCKET, SO_BINDTODEVICE, SO_BINDTOIFINDEX, MSG_FASTOPEN] = [1, 25, 62, 0x2000_0000] as const;
const [TIOCSTI, TIOCGPTPEER, NEW_LISTENER] = [0x5412, 0x5441, 8] as const;
/** FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR and FS_IOC_ENABLE_VERITY change a file through a read-only descriptor. */
const FILE_FLAG_REQUESTS = [0x4008_6602, 0x401c_5820, 0x4080_6685];
const [O_TRUNC, ACCESS_MODE] = [0x200, 3] as const;

const end = (action: number): Step[] => [[RETURN, 0, 0, action]];
const ALLOW = end(0x7fff_0000);
const ASK = end(0x7fc0_0000);
const refuse = (error: keyof typeof constants.errno) => end(0x5_0000 | constants.errno[error]);

/** `steps` must end in a verdict. */
const when = (argument: number, value: number, steps: Step[], mask = 0xffff_ffff): Step[] => [
  [LOAD, 0, 0, ARGUMENTS_AT + 8 * argument],
  [AND, 0, 0, mask],
  [IF_EQUAL, 0, steps.length, value],
  ...steps,
];
const unlessFlag = (argument: number, flag: number, verdict: Step[]) => [
  ...when(argument, flag, verdict, flag),
  ...ALLOW,
];

/** Landlock does not cover these, so the supervisor makes them, and only where the command may write. */
const CHANGES: CallName[] = [
  ...(["chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown", "fchownat", "truncate"] as const),
  ...(["utime", "utimes", "futimesat", "utimensat", "setxattr", "lsetxattr", "fsetxattr"] as const),
  ...(["removexattr", "lremovexattr", "fremovexattr"] as const),
];
/** Other ways to do the same, and the kernel's store of keys. Programs do without, as on an older kernel. */
const ABSENT: CallName[] = [
  ...(["io_uring_setup", "setxattrat", "removexattrat", "file_setattr", "openat2"] as const),
  ...(["add_key", "request_key", "keyctl"] as const),
];

function verdicts(isNetworkOpen: boolean): [CallName, Step[]][] {
  // A datagram could be sent to any of the machine's sockets without `connect`.
  const unix = [
    ...[SOCK_STREAM, SOCK_SEQPACKET].flatMap((type) => when(1, type, ALLOW, SOCKET_TYPE)),
    ...refuse("EACCES"),
  ];
  const socket = [
    ...when(0, AF_UNIX, unix),
    ...[AF_INET, AF_INET6].flatMap((family) => when(0, family, isNetworkOpen ? ALLOW : ASK)),
    ...when(0, AF_NETLINK, [...when(2, NETLINK_ROUTE, ALLOW), ...refuse("EPROTONOSUPPORT")]),
    ...refuse("EAFNOSUPPORT"),
  ];
  const device = [SO_BINDTODEVICE, SO_BINDTOIFINDEX].flatMap((option) => when(2, option, refuse("EPERM")));
  const requests = [TIOCSTI, ...FILE_FLAG_REQUESTS].flatMap((request) => when(1, request, refuse("ENOTTY")));
  // Before Linux 6.2, Landlock lets a file that is opened only for reading be emptied.
  const open = (flags: number) => [
    ...[0, ACCESS_MODE].flatMap((mode) => when(flags, O_TRUNC | mode, refuse("EACCES"), O_TRUNC | ACCESS_MODE)),
    ...ALLOW,
  ];
  // Fast Open connects as it sends.
  const send = (flags: number) => unlessFlag(flags, MSG_FASTOPEN, refuse("EOPNOTSUPP"));
  return [
    ["openat", open(2)],
    ["open", open(1)],
    ["ioctl", [...requests, ...when(1, TIOCGPTPEER, ASK), ...ALLOW]],
    ["socket", socket],
    ["socketpair", [...when(0, AF_UNIX, unix), ...refuse("EAFNOSUPPORT")]],
    ["connect", ASK],
    ["setsockopt", [...when(1, SOL_SOCKET, [...device, ...ALLOW]), ...ALLOW]],
    ["sendto", send(3)],
    ["sendmsg", send(2)],
    ["sendmmsg", send(3)],
    // A supervisor of the command's own could answer in our place.
    ["seccomp", unlessFlag(1, NEW_LISTENER, refuse("EBUSY"))],
    ...CHANGES.map((name): [CallName, Step[]] => [name, ASK]),
    ...ABSENT.map((name): [CallName, Step[]] => [name, refuse("ENOSYS")]),
  ];
}

/** The seccomp program: which calls go to the supervisor, and which are refused. */
export function seccompFilter({ audit, calls }: Architecture, isNetworkOpen: boolean): Buffer {
  const steps: Step[] = [
    [LOAD, 0, 0, ARCHITECTURE_AT],
    [IF_EQUAL, 1, 0, audit],
    ...refuse("ENOSYS"),
    [LOAD, 0, 0, NUMBER_AT],
    [IF_AT_LEAST, 0, 1, X32_CALLS],
    ...refuse("ENOSYS"),
    ...verdicts(isNetworkOpen).flatMap(([name, verdict]): Step[] => {
      const number = calls.get(name);
      return number === undefined ? [] : [[IF_EQUAL, 0, verdict.length, number], ...verdict];
    }),
    ...ALLOW,
  ];
  const program = Buffer.alloc(8 * steps.length);
  steps.forEach(([code, skipIfTrue, skipIfFalse, operand], index) => {
    program.writeUInt16LE(code, 8 * index);
    program.set([skipIfTrue, skipIfFalse], 8 * index + 2);
    program.writeUInt32LE(operand, 8 * index + 4);
  });
  return program;
}
