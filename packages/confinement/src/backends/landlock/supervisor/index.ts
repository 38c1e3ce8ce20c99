import { FILES } from "./files.js";
import { REQUESTS } from "./requests.js";
import { SOCKETS } from "./sockets.js";
import { START } from "./start.js";

/** Answers the command's calls until it ends, and then ends whatever it started. */
const SERVE = String.raw`
my %name_of = reverse %number;
my %answer = (socket => \&new_socket, connect => \&connect_socket, ioctl => \&open_terminal);
my ($status, $grace);

sub hear_signal {
  sysread $signals, my $signal, 128;
  $grace = 0.1 if unpack("L", $signal) == $SIGTERM;
  while ((my $ended = waitpid -1, 1) > 0) {
    $status = $? & 127 ? 128 + ($? & 127) : $? >> 8 if $ended == $child;
  }
}

sub hear_call {
  my $request = "\0" x 80;
  syscall($number{ioctl}, fileno $listener, $RECEIVE, $request) == 0 or return;
  ($id, $thread, my $call, @argument) = unpack "Q L x4 l x12 Q6", $request;
  my $name = $name_of{$call};
  my $result = ($answer{$name} // \&change_file)->($name);
  respond $result if defined $result;
}

until (defined $status) {
  my @ready = readable_of $grace, $signals, $listener;
  last if !@ready && $grace;
  # A listener also looks readable once the command has ended, so signals go first.
  $ready[0] == $signals ? hear_signal : hear_call if @ready;
}

# Orphans become the supervisor's children, so this reaches every descendant.
while (my @children = split " ", text_of "/proc/$$/task/$$/children") {
  kill "KILL", @children or last;
  waitpid $_, 0 for @children;
}
exit($status // 143);
`;

/**
 * Node cannot make a system call. Perl can, and is part of nearly every distribution's base. The program takes the
 * policy's file and then the command, and reports on descriptor 4.
 */
export const SUPERVISOR = [START, REQUESTS, FILES, SOCKETS, SERVE].join("");
