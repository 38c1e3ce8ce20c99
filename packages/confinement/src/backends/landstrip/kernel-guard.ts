import { failure, isProgram, type Outcome } from "@understudy/base";

const PERL = "/usr/bin/perl";
const PRCTL: Partial<Record<string, number>> = { x64: 157, arm64: 167 };

/**
 * Two restrictions that landstrip lacks. It judges reads and UDP by their system calls, which io_uring does without,
 * so a seccomp filter makes that look absent. And from Linux 6.12, Landlock can keep signals within the command.
 * Node cannot make a system call; Perl can, and is part of nearly every distribution's base.
 */
const GUARD = `
my $prctl = 0 + shift;
my ($no_new_privs, $set_seccomp, $io_uring_setup, $enosys, $allow) = (38, 22, 425, 0x50026, 0x7fff0000);
my ($load, $and, $if_equal, $return) = (0x20, 0x54, 0x15, 6);
my $filter = pack "(SCCL)*", $load, 0, 0, 0, $and, 0, 0, 0x3fffffff, $if_equal, 0, 1, $io_uring_setup,
  $return, 0, 0, $enosys, $return, 0, 0, $allow;
my $program = pack "S x6 P", length($filter) / 8, $filter;
syscall($prctl, $no_new_privs, 1, 0, 0, 0) == 0 && syscall($prctl, $set_seccomp, 2, $program) == 0
  or die "io_uring could not be closed: $!\\n";

my ($create_ruleset, $add_rule, $restrict_self, $moving_files, $signals, $o_path) = (444, 445, 446, 1 << 13, 2, 1 << 21);
my $ruleset = syscall $create_ruleset, my $scope = pack("QQQ", $moving_files, 0, $signals), 24, 0;
if ($ruleset >= 0 && sysopen my $root, "/", $o_path) {
  # Every Landlock layer forbids moving files between folders unless it says otherwise.
  syscall $add_rule, $ruleset, 1, my $rule = pack("Ql", $moving_files, fileno $root), 0;
  syscall $restrict_self, $ruleset, 0;
}
delete $ENV{PERL_BADLANG};
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\\n";
`;

export interface KernelGuard {
  /** Goes before landstrip's own words. */
  argv: string[];
  env: Record<string, string>;
}

/** Without the guard a command could read any file, so landstrip is then not used at all. */
export function findKernelGuard(perl = PERL): Outcome<KernelGuard> {
  if (process.platform !== "linux") return { ok: true, argv: [], env: {} };
  const prctl = PRCTL[process.arch];
  if (!prctl || !isProgram(perl)) {
    return failure("unavailable", `It needs ${perl} to close io_uring. Install the "perl" package.`);
  }
  // Perl would otherwise complain of a locale that is not installed.
  return { ok: true, argv: [perl, "-e", GUARD, String(prctl)], env: { PERL_BADLANG: "0" } };
}
