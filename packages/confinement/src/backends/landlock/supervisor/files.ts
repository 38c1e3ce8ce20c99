/** Changes of mode, owner, times, length and attributes, and new terminals. */
export const FILES = String.raw`
my ($AT_SYMLINK_NOFOLLOW, $AT_EMPTY_PATH) = (0x100, 0x1000);

sub times_at { $_[0] ? memory(@_) : 0 }
my %change = (
  mode => sub { call "fchmodat", $AT_FDCWD, @_[0, 1] },
  owner => sub { call "fchownat", $AT_FDCWD, @_[0, 1, 2], 0 },
  length => sub { call "truncate", @_[0, 1] },
  seconds => sub { call "utime", $_[0], times_at $_[1], 16 },
  microseconds => sub { call "utimes", $_[0], times_at $_[1], 32 },
  nanoseconds => sub { call "utimensat", $AT_FDCWD, $_[0], times_at($_[1], 32), 0 },
  set => sub { call "setxattr", $_[0], string_at($_[1]), memory($_[2], $_[3] & 0x1ffff) . "\0", $_[3] & 0x1ffff, $_[4] },
  unset => sub { call "removexattr", $_[0], string_at $_[1] },
);

# For each call: the change, how it names the file, and which argument holds its flags.
my %form = (
  chmod => [qw(mode path)], fchmod => [qw(mode fd)], fchmodat => [qw(mode at)], fchmodat2 => [qw(mode at 3)],
  chown => [qw(owner path)], lchown => [qw(owner link)], fchown => [qw(owner fd)], fchownat => [qw(owner at 4)],
  utime => [qw(seconds path)], utimes => [qw(microseconds path)], futimesat => [qw(microseconds at)],
  utimensat => [qw(nanoseconds at 3)], truncate => [qw(length path)],
  setxattr => [qw(set path)], lsetxattr => [qw(set link)], fsetxattr => [qw(set fd)],
  removexattr => [qw(unset path)], lremovexattr => [qw(unset link)], fremovexattr => [qw(unset fd)],
);

sub change_file {
  my ($change, $naming, $flags_at) = @{ $form{ $_[0] } };
  my $flags = $flags_at ? $argument[$flags_at] : $naming eq "link" ? $AT_SYMLINK_NOFOLLOW : 0;
  my @rest = @argument;
  my $folder = $naming eq "at" || $naming eq "fd" ? int32 shift @rest : $AT_FDCWD;
  my $address = $naming eq "fd" ? 0 : shift @rest;
  return error($naming eq "fd" ? "EBADF" : "EFAULT") if !$address && $folder < 0;
  my $path = $address ? string_at $address : "";
  return error "ENOENT" if $address && $path eq "" && !($flags & $AT_EMPTY_PATH);
  my ($held, $name) = resolve $folder, $path, !($flags & $AT_SYMLINK_NOFOLLOW);
  return $address ? last_error : error "EBADF" unless $held;
  return error "EACCES" unless is_writable($name) && is_waiting;
  $change{$change}->($name, @rest) // last_error;
}

# /dev/pts stays closed, since the user's own terminals are there. This opens the other end of one that the command made.
sub open_terminal {
  my $facts = "/proc/$thread/fdinfo/" . int32 $argument[0];
  my $index_of = sub { (text_of($facts) =~ /^tty-index:\s*(\d+)/m)[0] // -1 };
  my ($index, $O_NOCTTY, $ACCESS_MODE) = ($index_of->(), 0x100, 3);
  return error "EINVAL" if $index < 0;
  my $flags = $argument[2] & ($ACCESS_MODE | $O_NONBLOCK) | $O_NOCTTY;
  my $other = handle(scalar call "openat", $AT_FDCWD, "/dev/pts/$index", $flags, 0) // return last_error;
  # The command may have closed its end meanwhile, and the number have gone to another terminal.
  return error "EIO" unless $index_of->() == $index && is_waiting;
  hand_over $other, $argument[2];
}
`;
