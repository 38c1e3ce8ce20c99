/** What every answer needs. An answer is a call's result, or an error's number below zero. */
export const REQUESTS = String.raw`
my ($id, $thread, @argument);
my ($RECEIVE, $SEND, $IS_VALID, $ADD_FD) = (0xc0502100, 0xc0182101, 0x40082102, 0x40182103);

sub error { -$constant{$_[0]} }
sub last_error { -($! + 0) || error "EIO" }
sub int32 { unpack "l", pack "L", $_[0] & 0xffffffff }
sub respond { call "ioctl", fileno $listener, $SEND, pack "QqlL", $id, $_[0] < 0 ? (0, $_[0]) : ($_[0], 0), 0 }
# Otherwise the thread has gone, and its id may be another's by now.
sub is_waiting { defined call "ioctl", fileno $listener, $IS_VALID, pack "Q", $id }

# Whatever is checked is a copy, and the supervisor then makes the call itself: the command could change its own.
sub memory {
  my ($address, $length) = @_;
  open my $memory, "<", "/proc/$thread/mem" or return "";
  sysseek $memory, $address, 0;
  sysread $memory, my $bytes, $length;
  pack "a$length", $bytes;
}
sub string_at { unpack "Z*", memory $_[0], 4096 }

sub hand_over {
  my ($handle, $flags, $as) = @_;
  my $request = pack "QLLLL", $id, defined $as ? 1 : 0, fileno $handle, $as // 0, $flags & $O_CLOEXEC;
  call("ioctl", fileno $listener, $ADD_FD, $request) // last_error;
}

# Docker's default seccomp profile refuses this.
sub borrow {
  my ($process) = text_of("/proc/$thread/status") =~ /^Tgid:\s*(\d+)/m or return undef;
  my $pidfd = handle(scalar call "pidfd_open", 0 + $process, 0) // return undef;
  handle scalar call "pidfd_getfd", fileno $pidfd, 0 + $_[0], 0;
}

# Finds what a path means to the command. Gives a handle that holds it, and a name that leads there whatever happens next.
sub resolve {
  my ($folder, $path, $follows) = @_;
  my $start = $folder == $AT_FDCWD ? "/proc/$thread/cwd" : "/proc/$thread/fd/$folder";
  $path =~ s{^/(?:proc/(?:thread-)?self/|dev/(?=fd/))}{/proc/$thread/};
  my $whole = $path eq "" ? $start : $path =~ m{^/} ? $path : "$start/$path";
  my $held = pin($whole, $follows || $path eq "" ? 0 : $constant{O_NOFOLLOW}) // return;
  ($held, "/proc/self/fd/" . fileno $held);
}

sub is_writable {
  my $path = readlink $_[0] // return 0;
  # A pipe, a socket, or a file that has no name.
  return 1 if $path !~ m{^/} || (stat $_[0])[3] == 0 && $path =~ m{^/memfd:};
  scalar grep { $path eq $_ || index($path, "$_/") == 0 } @writable;
}
`;
