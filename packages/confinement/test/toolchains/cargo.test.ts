import { expect, test } from "vitest";
import {
  CONFINING,
  describeEach,
  FLAT,
  isInstalled,
  MOUNTED,
  makeFolder,
  openJob,
  passes,
  patchOf,
  runBare,
  writeFiles,
} from "../fixtures.js";

const cargoTest = test.runIf(isInstalled("cargo"));
const makeCrate = (files) =>
  makeFolder({ "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n', ...files });

describeEach(MOUNTED, (name) => {
  cargoTest("a crate finds the system's usual folders as open or closed as outside", async () => {
    const root = makeCrate({
      "src/main.rs": `use std::fs;
        fn main() {
          for at in ["/root", "/home", "/opt", "/srv"] {
            println!("{at} {:?}", fs::read_dir(at).err().map(|error| error.kind()));
          }
          let own = format!("/var/tmp/confinement-test-{}", std::process::id());
          fs::create_dir(&own).and_then(|_| fs::remove_dir(&own)).unwrap();
        }`,
    });
    const ran = await openJob(name, root).run("cargo run -q");
    expect(ran).toMatchObject({ exitCode: 0, output: runBare(["cargo", "run", "-q"], root) });
  });
});

describeEach(CONFINING, (name) => {
  cargoTest("a crate can list /sys wherever it sees it", async () => {
    const root = makeCrate({
      "src/lib.rs": `#[test]
        fn lists() { if std::path::Path::new("/sys").exists() { std::fs::read_dir("/sys").unwrap(); } }`,
    });
    expect(await openJob(name, root).run("cargo test --lib")).toMatchObject(passes("1 passed"));
  });
});

describeEach([...FLAT, "none mirror"], (name) => {
  cargoTest(
    "a crate that the user has built reads the layer's files, and keeps its build script's output",
    async () => {
      const root = makeCrate({
        "build.rs": `use std::env::var;
        fn main() {
          println!("cargo:rerun-if-changed=build.rs");
          let table = format!("\\0{}", var("CARGO_MANIFEST_DIR").unwrap());
          std::fs::write(var("OUT_DIR").unwrap() + "/table.bin", table).unwrap();
        }`,
        "src/main.rs": `fn main() {
          assert_eq!(include_bytes!(concat!(env!("OUT_DIR"), "/table.bin"))[0], 0);
          print!("{}", std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/fixture")).unwrap());
        }`,
        fixture: "original",
      });
      // No build would make this one again.
      writeFiles(root, { "vendor/tool": `\0${root}` });
      expect(runBare(["cargo", "run", "-q"], root)).toBe("original");
      const ran = await openJob(name, root).shell("ls vendor; cargo run -q", { patch: patchOf({ fixture: "layer" }) });
      expect(ran).toMatchObject({ exitCode: 0, output: "tool\nlayer" });
    },
  );
});
