/** Reads the policy, and starts the command inside Landlock and the seccomp filter. */
export const START = String.raw`
use strict;
my (%number, %constant, %setting, @rules, @writable, %open_port);
my ($O_PATH, $O_CLOEXEC, $O_NONBLOCK, $AT_FDCWD) = (1 << 21, 1 << 19, 1 << 11, -100);

open my $events, "+<&=", 4 or die "The supervisor has no descriptor to report on.\n";
fcntl $events, 2, 1;
sub report { syswrite $events, "@_" =~ tr/\n/ /r . "\n" }
sub stop { report "fault", "@_: $!"; exit 127 }

# Perl passes a string as a pointer, so each number must be one. Undefined on failure, with the cause in $!.
sub call {
  my ($name, @arguments) = @_;
  my $result = syscall $number{$name}, @arguments;
  $result < 0 ? undef : $result;
}
sub handle { my $handle; defined $_[0] && open($handle, "<&=", $_[0]) ? $handle : undef }
sub pin { handle scalar call "openat", $AT_FDCWD, "$_[0]", $O_PATH | $O_CLOEXEC | ($_[1] // 0), 0 }
sub text_of { open my $file, "<", $_[0] or return ""; local $/; <$file> // "" }

for (split /\0/, text_of shift) {
  my ($kind, $key, $value) = split / /, $_, 3;
  if ($kind eq "call") { $number{$key} = 0 + $value }
  elsif ($kind eq "constant") { $constant{$key} = 0 + $value }
  elsif ($kind eq "rule") { push @rules, [0 + $key, $value] }
  elsif ($kind eq "writable") { push @writable, $value }
  elsif ($kind eq "port") { $open_port{$key} = 1 }
  else { $setting{$key} = $value }
}

my $abi = call("landlock_create_ruleset", 0, 0, 1) // stop "This kernel has no Landlock";
report "abi", $abi;

sub restrict {
  my ($handled, @rules) = @_;
  # Signals and abstract sockets stay within the domain.
  my $scopes = $abi >= 6 ? 3 : 0;
  my $ruleset = handle(scalar call "landlock_create_ruleset", pack("QQQ", $handled, 0, $scopes), 24, 0)
    // stop "Landlock refused the rules";
  for (@rules) {
    my $place = pin($_->[1], $constant{O_NOFOLLOW}) // next;
    my $rights = $_->[0] & $handled & (-d $place ? 0xffff : 0xc007) or next;
    next if (stat _)[2] >> 12 == 10;
    call("landlock_add_rule", fileno $ruleset, 1, pack("Ql", $rights, fileno $place), 0) // stop "Landlock refused $_->[1]";
  }
  call("landlock_restrict_self", fileno $ruleset, 0) // stop "Landlock could not be applied";
}

# The supervisor acts for the command, so it gives up the same rights. Root keeps only those over files' owners.
my ($PR_SET_CHILD_SUBREAPER, $PR_SET_NO_NEW_PRIVS) = (36, 38);
call("prctl", $_, 1, 0, 0, 0) // stop "prctl failed" for $PR_SET_NO_NEW_PRIVS, $PR_SET_CHILD_SUBREAPER;
my $kept = hex((text_of("/proc/self/status") =~ /^CapPrm:\s*\w*(\w)$/m)[0] // stop "/proc cannot be read") & 0b1011;
call("capset", pack("Ll", 0x20080522, 0), pack("L6", $kept, $kept, (0) x 4)) // stop "Privileges could not be dropped";
# Every Landlock domain forbids moving files between folders unless it says otherwise.
restrict(1 << 13, [1 << 13, "/"]) if $abi >= 6;

my ($SIGTERM, $SIGCHLD, $CLONE_FILES) = (15, 17, 0x400);
my $awaited = pack "Q", 1 << $SIGTERM - 1 | 1 << $SIGCHLD - 1;
call "rt_sigprocmask", 0, $awaited, 0, 8;
my $signals = handle(scalar call "signalfd4", -1, $awaited, 8, $O_CLOEXEC) // stop "signalfd failed";
pipe my $from_child, my $to_parent or stop "pipe failed";

# The two share their descriptors until exec, which is how the filter's listener reaches the supervisor.
my $child = call("clone", $CLONE_FILES | $SIGCHLD, 0, 0, 0, 0) // stop "The command could not be forked";
if ($child == 0) {
  restrict((1 << (13, 14, 15, 15, 16)[$abi > 5 ? 4 : $abi - 1]) - 1, @rules);
  my $filter = pack "H*", $setting{filter};
  my $program = pack "S x6 P", length($filter) / 8, $filter;
  # From Linux 5.19, a signal need not interrupt a call that is being answered.
  my ($NEW_LISTENER, $WAIT_KILLABLE) = (8, 32);
  my $listener = call("seccomp", 1, $NEW_LISTENER | $WAIT_KILLABLE, $program) // call("seccomp", 1, $NEW_LISTENER, $program)
    // stop "The seccomp filter was refused";
  syswrite $to_parent, $listener;
  call "rt_sigprocmask", 1, $awaited, 0, 8;
  delete $ENV{PERL_BADLANG};
  exec { $ARGV[0] } @ARGV or syswrite STDERR, "$ARGV[0]: $!\n";
  exit($! == $constant{ENOENT} ? 127 : 126);
}

sub readable_of {
  my ($seconds, @handles) = @_;
  my $bits = "";
  vec($bits, fileno $_, 1) = 1 for @handles;
  select($bits, undef, undef, $seconds) > 0 or return;
  grep { vec $bits, fileno $_, 1 } @handles;
}
grep { $_ == $from_child } readable_of(undef, $from_child, $signals) or exit 127;
sysread $from_child, my $listener_number, 16;
my $listener = handle(0 + $listener_number);
`;
