const each = (filter: string, names: string): string =>
  names
    .split(" ")
    .map((name) => `(${filter} "${name}")`)
    .join(" ");

/**
 * The part of the profile that is the same for every command. Each allowance is one that Codex or sandbox-runtime
 * also gives, unless its comment says otherwise. Among the rules for one operation the last that matches decides, and
 * a rule for a named operation outranks one for its family (`file-read*`), wherever it stands.
 */
export const SYSTEM_RULES = `
(version 1)
(deny default)

; Children inherit the profile, so starting them gives nothing away.
(allow process-exec process-fork)
; Test runners stop their own workers.
(allow signal (target same-sandbox))
; Our own rule. By public reports the default leaves this open, and with it other processes' environments.
(deny process-info*)
(allow process-info* (target self) (target same-sandbox))
; Runtimes and crash reporters look at their own tasks.
(allow mach-priv-task-port (target same-sandbox))
; Services that are found through an application's bundle, which the default does not cover.
(deny mach-lookup (xpc-service-name-prefix ""))

; What runtimes ask about the machine. Never all of "kern.": that holds the process table and each process's environment.
(allow sysctl-read
  ${each("sysctl-name-prefix", "hw. machdep.cpu. kern.proc.pid. kern.proc.pgrp. net.routetable.")}
  ${each("sysctl-name", "kern.argmax kern.bootargs kern.hostname kern.maxfiles kern.maxfilesperproc kern.maxproc")}
  ${each("sysctl-name", "kern.ngroups kern.osproductversion kern.osrelease kern.ostype kern.osvariant_status")}
  ${each("sysctl-name", "kern.osversion kern.secure_kernel kern.tcsm_available kern.tcsm_enable kern.usrstack64")}
  ${each("sysctl-name", "kern.version kern.willshutdown machdep.ptrauth_enabled security.mac.lockdown_mode_state")}
  ${each("sysctl-name", "sysctl.proc_cputype vm.loadavg")})
; Our own rule. These answer os.uptime(), and whether the process runs under Rosetta.
(allow sysctl-read ${each("sysctl-name", "kern.boottime sysctl.proc_translated")})
; Java's question about the processor counts as a write, and V8 sets a flag on its own threads.
(allow sysctl-write ${each("sysctl-name", "kern.grade_cputype kern.tcsm_enable")})

; Users and groups, the user's temporary folder, logging, time zone changes and power state. Left out on purpose:
; the keychain (SecurityServer, securityd), Launch Services, which starts programs outside, and preferences (cfprefsd).
(allow mach-lookup
  ${each("global-name", "com.apple.system.opendirectoryd.libinfo com.apple.system.opendirectoryd.membership")}
  ${each("global-name", "com.apple.bsd.dirhelper com.apple.logd com.apple.system.logger")}
  ${each("global-name", "com.apple.system.notification_center com.apple.PowerManagement.control")})
(allow ipc-posix-shm-read* (ipc-posix-name "apple.shm.notification_center"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
; Node asks the device registry for the processor's speed.
(allow iokit-get-properties)
; Python's multiprocessing, and OpenMP under NumPy and PyTorch. Shared memory is narrowed to the names that they use.
(allow ipc-posix-sem)
(allow ipc-posix-shm ${each("ipc-posix-name-prefix", "/psm_ /__KMP_REGISTERED_LIB_")})
; The C library asks whether it is in a container, SQLite guards its files, and copyfile sets flags.
(allow system-mac-syscall (mac-policy-name "vnguard") (require-all (mac-policy-name "Sandbox") (mac-syscall-number 67)))
(allow system-fsctl (fsctl-command FSIOC_CAS_BSDFLAGS))
; F_MAKECOMPRESSED and F_TRANSFEREXTENTS change a file through a read-only descriptor, and the default misses them.
(deny system-fcntl (fcntl-command 80 110))

; Tools look for their settings in every folder above, and many stop at any answer but "no such file". Codex allows
; this only for the paths that it names.
(allow file-test-existence)
; The loader and getcwd read the root folder itself.
(allow file-read* (literal "/"))
; realpath looks at every folder on the way, also on a way through a link. This does not show what a folder holds.
(allow file-read-metadata (vnode-type DIRECTORY))
; /etc, /tmp and /var are links, as is the way to many tools. Codex names single links; what one leads to is judged anyway.
(allow file-read-metadata (vnode-type SYMLINK))
; The C library looks there for a terminal's name.
(allow file-read-metadata (subpath "/dev"))
; Settings that the C library and the developer tools read as they start. Xcode's records that its licence was accepted.
(allow file-read*
  ${each("subpath", "/Library/Preferences/Logging /private/var/db/DarwinDirectory/local/recordStore.data")}
  ${each("literal", "/Library/Preferences/com.apple.dt.Xcode.plist /Library/Preferences/.GlobalPreferences.plist")}
  ${each("literal", "/private/var/db/eligibilityd/eligibility.plist /dev/autofs_nowait /dev/random /dev/urandom")})
; /dev/fd holds only the process's own descriptors. The loader registers each program with dtracehelper.
(allow file-read* file-write-data file-ioctl
  ${each("literal", "/dev/null /dev/zero /dev/dtracehelper")} (subpath "/dev/fd"))

; Terminals that the command opens itself carry this extension. The user's own do not.
(allow pseudo-tty)
(allow file-read* file-write* file-ioctl
  (literal "/dev/ptmx")
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))

; Making a local socket reaches nothing. Where it may connect is decided by path.
(allow system-socket (socket-domain AF_UNIX))
; The kernel's control socket, through which the C library asks about interfaces.
(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
`;

export const SERVER_RULES = `
; A server that names no address binds all of them. Outbound is judged by the remote address: the local one matches any host.
(allow network-bind (local ip "*:*"))
(allow network-inbound (local ip "localhost:*"))
(allow network-outbound (remote tcp "localhost:*"))
`;

export const OPEN_NETWORK_RULES = `
; By address only, so that local sockets such as Docker's and the SSH agent's stay closed.
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*"))
; Name resolution, network settings and certificate checks. trustd fetches addresses itself, so it is open only here.
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup
  ${each("global-name", "com.apple.SystemConfiguration.DNSConfiguration com.apple.SystemConfiguration.configd")}
  ${each("global-name", "com.apple.networkd com.apple.ocspd com.apple.trustd com.apple.trustd.agent")})
`;
