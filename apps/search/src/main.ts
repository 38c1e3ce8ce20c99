if (process.argv.length > 2) {
  void import("./cli/program.js").then(({ runCommandLine }) => runCommandLine(process.argv, process.env));
} else {
  void import("./serve.js").then(({ serve }) => serve(process.env));
}
