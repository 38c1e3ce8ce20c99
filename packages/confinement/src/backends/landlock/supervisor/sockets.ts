/** New sockets, which are tied to loopback, and connections, which reach only the command's own servers. */
export const SOCKETS = String.raw`
my ($AF_UNIX, $AF_INET, $AF_INET6, $STREAM, $DATAGRAM) = (1, 2, 10, 1, 2);
my (%is_own_socket, %is_reported);

sub make_socket {
  my ($family, $type) = @_;
  socket my $socket, $family, $type, 0 or return undef;
  return $socket if $family == $AF_UNIX || $setting{network} eq "open";
  my $SO_BINDTODEVICE = 25;
  setsockopt $socket, 1, $SO_BINDTODEVICE, "lo" or return undef;
  # Programs open one to ask about interfaces. It must not send: a resolver on loopback would pass that on.
  shutdown $socket, 1 if ($type & 15) == $DATAGRAM;
  $is_own_socket{ (stat $socket)[1] } = 1;
  $socket;
}

sub new_socket {
  my ($family, $type, $protocol) = map { int32 $_ } @argument;
  my $usual = { $STREAM => 6, $DATAGRAM => 17 }->{ $type & 15 } // return error "EACCES";
  return error "EPROTONOSUPPORT" if $protocol && $protocol != $usual;
  hand_over make_socket($family, $type) // return(last_error), $type;
}

# The inodes of the sockets that listen on a port.
sub listeners_on {
  my $port = shift;
  my ($AF_NETLINK, $SOCK_DIAG, $BY_FAMILY, $DUMP, $DONE, $TCP, $LISTENING) = (16, 4, 20, 0x301, 3, 6, 1 << 10);
  socket my $kernel, $AF_NETLINK, $DATAGRAM, $SOCK_DIAG or return listeners_in_table($port);
  my @inodes;
  FAMILY: for my $family ($AF_INET, $AF_INET6) {
    syswrite $kernel, pack "L S S x8 C C x2 L n x46", 72, $BY_FAMILY, $DUMP, $family, $TCP, $LISTENING, $port or return ();
    while (sysread $kernel, my $reply, 65536) {
      while (length $reply) {
        my ($length, $type, $error) = unpack "L S x10 l", $reply;
        return listeners_in_table($port) if $type == $DONE ? $error : $type != $BY_FAMILY;
        next FAMILY if $type == $DONE;
        push @inodes, unpack "x84 L", substr $reply, 0, $length + 3 & ~3, "";
      }
    }
    return ();
  }
  @inodes;
}

# For a kernel without socket diagnostics. Some milliseconds slower, although listeners come first and the rest is not read.
sub listeners_in_table {
  my $port = sprintf "%04X", shift;
  my @inodes;
  for (qw(tcp tcp6)) {
    open my $table, "<", "/proc/net/$_" or next;
    my $text = "";
    while (sysread $table, $text, 128, length $text) {
      last if $text =~ /: \w+:\w+ \w+:\w+ 0[^A][^\n]*\z/;
    }
    push @inodes, $text =~ /: \w+:$port \w+:\w+ 0A(?: +\S+){5} +(\d+) /g;
  }
  @inodes;
}

sub refuse_connection {
  my ($kind, $subject, $error) = @_;
  report $kind, $subject if keys %is_reported < 100 && !$is_reported{$subject}++;
  error $error;
}

# Zero when the address may be reached.
sub judge_address {
  my ($address, $protocol) = @_;
  my ($family, $port) = unpack "S n", $address;
  return 0 if $setting{network} eq "open" || $family == 0;
  return error "EAFNOSUPPORT" if $family != $AF_INET && $family != $AF_INET6;
  return error "ENETUNREACH" if $protocol !~ /^TCP/;
  my $host = $family == $AF_INET ? substr $address, 4, 4 : substr($address, 8, 16) =~ s/^\0{10}\xff\xff//r;
  my $is_short = length $host == 4;
  my $shown = $is_short ? join ".", unpack "C4", $host : "[" . join(":", map { sprintf "%x", $_ } unpack "n8", $host) . "]";
  my $is_loopback = $host =~ ($is_short ? qr/^(?:\x7f|\0{4})/ : qr/^\0{15}[\0\x01]/);
  return refuse_connection "network", "$shown:$port", "ENETUNREACH" unless $is_loopback;
  return 0 if $setting{network} eq "loopback" || $open_port{$port};
  my @listeners = listeners_on $port or return error "ECONNREFUSED";
  grep({ !$is_own_socket{$_} } @listeners) ? refuse_connection "port", $port, "ECONNREFUSED" : 0;
}

sub connect_socket {
  my ($descriptor, $length) = map { int32 $_ } @argument[0, 2];
  return error "EINVAL" if $length < 2 || $length > 128;
  my $address = memory $argument[1], $length;
  my $family = unpack "S", $address;
  my ($flags) = map { oct } text_of("/proc/$thread/fdinfo/$descriptor") =~ /^flags:\s*(\d+)/m or return error "EBADF";
  my $socket = borrow $descriptor;
  my $place = $socket ? "/proc/self/fd/" . fileno $socket : "/proc/$thread/fd/$descriptor";
  my $protocol = "\0" x 32;
  syscall($number{getxattr}, $place, my $attribute = "system.sockprotoname", $protocol, 32) > 0 or return error "ENOTSOCK";

  my $held;
  if ($family != $AF_UNIX) {
    my $refusal = judge_address $address, $protocol;
    return $refusal if $refusal;
  } elsif (my $path = unpack "x2 Z*", $address) {
    ($held, my $name) = resolve $AT_FDCWD, $path, 1;
    return last_error unless $held;
    return error "EACCES" unless is_writable $name;
    $address = pack "S Z*", $AF_UNIX, $name;
  } elsif ($abi < 6) {
    # Landlock cannot yet tell the command's abstract sockets from the machine's.
    return error "ECONNREFUSED";
  }

  # Where the socket cannot be borrowed, a new one takes its place.
  my $is_replaced = !$socket;
  $socket //= make_socket($family, ($protocol =~ /^UDP/ ? $DATAGRAM : $STREAM) | $flags & $O_NONBLOCK) // return last_error;
  return error "EINTR" unless is_waiting;
  # A call that may wait gets a process of its own, so that the others are still answered.
  my $helper = $flags & $O_NONBLOCK ? undef : fork;
  return undef if $helper;
  my $result = connect($socket, $address) ? 0 : last_error;
  hand_over $socket, $flags, $descriptor if $is_replaced && ($result == 0 || $result == error "EINPROGRESS");
  return $result unless defined $helper;
  respond $result;
  exit;
}
`;
