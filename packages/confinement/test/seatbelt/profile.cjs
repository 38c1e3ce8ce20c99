// Reads the arguments of sandbox-exec, and decides as Seatbelt is reported to. It shares no code with the back end.
const OPERATIONS = `default process-exec process-fork process-info* signal sysctl-read sysctl-write mach-lookup
  mach-priv-task-port ipc-posix-sem ipc-posix-shm ipc-posix-shm-read* iokit-open iokit-get-properties system-mac-syscall
  system-fsctl system-fcntl system-socket pseudo-tty file-read* file-read-metadata file-test-existence
  file-map-executable file-write* file-write-data file-write-unlink file-ioctl network-bind network-inbound
  network-outbound`.split(/\s+/);
/** Open under `(deny default)`, until a rule names them. */
const MISSED_BY_DEFAULT = /^(?:process-info|system-fcntl|file-map-executable|file-test-existence)/;

function parse(text) {
  const stack = [[]];
  for (const [token] of text.matchAll(/;.*|#?"[^"]*"|[()]|[^\s()]+/g)) {
    if (token === "(") stack.push([]);
    else if (token === ")") stack.at(-2).push(stack.pop());
    else if (!token.startsWith(";")) stack.at(-1).push(token);
  }
  if (stack.length !== 1) throw new Error("unbalanced parentheses");
  return stack[0];
}

/** Gives a test of a request, and throws on what sandbox-exec would not compile. */
function compile([name, ...args], parameters) {
  function text(term) {
    const value = term[0] === "param" ? parameters.get(text(term[1])) : /^#?"(.*)"$/s.exec(term)?.[1];
    if (value === undefined) throw new Error(`no text in ${term}`);
    return value;
  }
  if (name === "require-all") {
    const parts = args.map((each) => compile(each, parameters));
    return (request) => parts.every((part) => part(request));
  }
  if (name === "local" || name === "remote") {
    if (args[0] === "unix-socket") return compile(args[1], parameters);
    const [, host, port] = /^(\*|localhost):(\*|\d+)$/.exec(text(args[1])) ?? [];
    if (!host || !["ip", "tcp"].includes(args[0])) throw new Error("host must be * or localhost in network address");
    return (request) =>
      request.port !== undefined &&
      (args[0] === "ip" || !request.isUdp) &&
      (host === "*" || ["localhost", "127.0.0.1", "::1", "0.0.0.0", "::"].includes(request.host)) &&
      (port === "*" || Number(port) === request.port);
  }
  if (["literal", "subpath"].includes(name)) {
    const given = text(args[0]);
    if (!given.startsWith("/") || /.\/$/.test(given)) throw new Error(`${name} needs a plain absolute path`);
    return ({ path }) => path === given || (name === "subpath" && path?.startsWith(`${given}/`));
  }
  if (name === "regex") return ({ path }) => new RegExp(text(args[0])).test(path);
  if (/^(?:sysctl|global|ipc-posix|xpc-service)-name(?:-prefix)?$/.test(name)) {
    const [field, value] = [name.replace("-prefix", ""), text(args[0])];
    return (request) => (field === name ? request[field] === value : request[field]?.startsWith(value));
  }
  const others = `target vnode-type extension socket-domain socket-protocol mac-policy-name mac-syscall-number
    fsctl-command fcntl-command iokit-registry-entry-class`.split(/\s+/);
  if (!others.includes(name)) throw new Error(`unbound variable: ${name}`);
  return (request) => args.some((value) => value.replaceAll('"', "") === request[name]);
}

exports.readArguments = (args) => {
  const end = args.indexOf("--");
  if (args[0] !== "-p" || end < 0) throw new Error("usage: sandbox-exec -p profile [-Dkey=value]... -- command");
  const parameters = new Map(args.slice(2, end).map((word) => /^-D(\w+)=(.*)$/s.exec(word).slice(1)));
  const [version, ...forms] = parse(args[1]);
  if (version.join(" ") !== "version 1") throw new Error("no version specified");
  const rules = forms.map(([verdict, ...terms]) => {
    const operations = terms.filter((term) => typeof term === "string");
    const unknown = [verdict, ...operations].find((word) => !["allow", "deny", ...OPERATIONS].includes(word));
    if (unknown) throw new Error(`unbound variable: ${unknown}`);
    const filters = terms.filter(Array.isArray).map((term) => compile(term, parameters));
    return { verdict, operations, matches: (request) => filters.length === 0 || filters.some((each) => each(request)) };
  });
  function allows(operation, request) {
    const last = (names) => rules.findLast((rule) => rule.operations.some(names) && rule.matches(request));
    const rule =
      last((name) => name === operation) ??
      last((name) => name.endsWith("*") && operation.startsWith(name.slice(0, -1))) ??
      (MISSED_BY_DEFAULT.test(operation) ? undefined : last((name) => name === "default"));
    return rule?.verdict !== "deny";
  }
  return { allows, paths: [...parameters.values()], command: args.slice(end + 1) };
};
