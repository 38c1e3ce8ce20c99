export const call = (name, input) => ({ name, arguments: input });
export const turn = (...calls) => ({ calls });

export const read = (file_path) => turn(call("Read", { file_path }));
export const write = (file_path, content) => turn(call("Write", { file_path, content }));
export const edit = (file_path, old_string, new_string) => turn(call("Edit", { file_path, old_string, new_string }));
export const run = (command) => turn(call("Run", { command }));
export const remove = (file_path) => turn(call("Delete", { file_path }));
export const move = (from, to) => turn(call("Move", { from, to }));
export const finish = (report = {}) => turn(call("Finish", { status: "completed", summary: "Done.", ...report }));
export const fixSum = edit("src/sum.js", "a - b", "a + b");

/** A turn that does not arrive until the test lets it. */
export function gate(step = finish()) {
  let open;
  let reach;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  const reached = new Promise((resolve) => {
    reach = resolve;
  });
  const wait = async () => {
    reach();
    await opened;
    return step;
  };
  return Object.assign(wait, { open, reached });
}
