// Each branch loads only what it needs, so that a host does not wait for the command line's libraries.
if (process.argv.length > 2) void import("./cli/program.js").then(({ runProgram }) => runProgram(process.argv));
else void import("./server/serve.js").then(({ serve }) => serve());
