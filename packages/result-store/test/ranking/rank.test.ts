import { expect, test } from "vitest";
import { createReader } from "../../src/index.js";
import { readContent, readerOf } from "../setup.js";

const pageOf = (...sections) => sections.map((text, number) => `## ${number}\n\n${text}`).join("\n\n");
const first = (page, query) => readerOf(page).rank(query).best(2000)[0]?.text;

test.each([
  ["Russian endings", "столица Бразилии", "Столицей Бразилия выбрала новый город.", "Река течёт через Бразилию."],
  ["Chinese", "长江有多长", "长江全长六千三百公里。", "黄河有很多支流。"],
  ["Japanese", "東京の人口", "東京には多くの人が住み、人口は増えている。", "京都の寺は古い。"],
  ["Korean particles", "서울 인구", "서울의 인구는 많다.", "부산은 항구 도시다."],
  ["Thai", "เมืองหลวงคือที่ไหน", "กรุงเทพเป็นเมืองหลวงของประเทศไทย", "แม่น้ำเจ้าพระยาไหลผ่านที่ราบ"],
  ["Arabic articles and vowels", "المكتبة", "ذهبنا إلى مَكْتَبَة كبيرة.", "المدرسة قريبة من البيت."],
  ["Hindi", "नदियों की लंबाई", "गंगा नदी की लंबाई बहुत है।", "दिल्ली भारत की राजधानी है।"],
  ["a German compound in the text", "Versicherung", "Die Krankenversicherung zahlt.", "Die Sicherheit geht vor."],
  ["a German compound in the query", "Fensterbreite", "Die Breite des Fensters ist fest.", "Die Tür ist hoch."],
  ["Turkish capitals", "ıspartada", "ISPARTA gülleriyle ünlüdür.", "İzmir deniz kıyısındadır."],
  ["Vietnamese without accents", "thu do Ha Noi", "Hà Nội là thủ đô.", "Huế có sông Hương."],
  ["Greek", "ΟΔΟΣ", "Η οδός είναι στενή.", "Το σπίτι είναι μεγάλο."],
  ["other digits", "1984", "نشر عام ١٩٨٤.", "نشر عام ١٩٨٥."],
  ["a phrase", "red fox", "A red fox ran by the barn.", "Fox and red barn, red hen and fox."],
  [
    "a pair whose second word ends otherwise",
    "премьер-министром",
    "Тогда премьер-министр ушёл в отставку.",
    "Министр и премьер.",
  ],
  ["a short question", "Что такое рак?", "Рак живёт в реке, и это давно известно.", "Что такое бывает, знают все."],
  ["an identifier", "fs.promises.cp", "Call fs.promises.cp to copy a tree.", "fs.cp promises: fs, cp, fs.promises.rm."],
  ["an identifier spelt otherwise", "fs.promises.cp", "Call fsPromises.cp now.", "Call fs.promises.rm now."],
  ["a version", "4.2-rc1", "It came in 4.2-rc1, late.", "See 4.2-rc10, 14.2-rc2 and 4.2, or rc1."],
  ["a flag", "--force", "Pass --force to overwrite.", "Force is force."],
  ["a flag's case", "-P", "Pass -P for Perl patterns.", "Pass -p, or -p."],
  ["a call", "open()", "Call open(path) first, always.", "Open it, open."],
  ["signs", "C++", "Written in C++ today.", "Written in C, plain C."],
  ["a symbol", "🚀", "Launch 🚀 now.", "Land now."],
])("%s", (_case, query, wanted, other) => {
  expect(first(pageOf(other, wanted, other), query)).toBe(`## 1\n\n${wanted}`);
});

test("a question word is the subject of a short query that is no question", () => {
  expect(first(pageOf("A clause.", "The where clause."), "clause where")).toContain("where");
});

test("the section about a name beats one that mentions it often", () => {
  const page = "## Other\n\nSee net.open, net.open and net.open.\n\n## net.open(path)\n\nOpens it.";
  expect(first(page, "net.open")).toBe("## net.open(path)\n\nOpens it.");
});

test("says when nothing, or only filler, matches", () => {
  const reader = readerOf(
    pageOf(...Array.from({ length: 30 }, (_, number) => `This is the station of line ${number}.`)),
  );
  for (const query of ["zebra", "what is the zebra", "斑马", "hibernation", "???"]) {
    expect(reader.rank(query).matched, query).toBe(false);
  }
  expect(reader.rank("zebra station")).toMatchObject({ matched: true, missing: ["zebra"] });
  expect(reader.rank("the station of line.close").missing).toEqual(["line.close"]);
  expect(reader.rank("the station")).toMatchObject({ matched: true, missing: [] });
});

test.each([
  ["one giant line", "lorem ipsum ".repeat(200_000)],
  ["one giant word", "a".repeat(2_000_000)],
  ["nothing but headings", "## h\n\n".repeat(160_000)],
  ["nothing but comments and open fences", "# c\n````\n~~~ x\n".repeat(50_000)],
  ["nothing but defined terms", "--x\n\nIt does something or other.\n\n".repeat(20_000)],
  ["blank lines", "\n".repeat(1_000_000)],
])("finds a fact amid %s", (_shape, filler) => {
  const reader = readerOf(`${filler} The kettle holds two litres. ${filler}`);
  expect(reader.rank("kettle").best(2000)[0].text).toContain("kettle");
  expect(JSON.stringify(reader.outline(1000)).length).toBeLessThanOrEqual(1000);
});

test("a budget smaller than the best passage still shows the match", () => {
  const reader = readerOf(`${"Filler words here. ".repeat(20)}The kettle holds two litres.`);
  expect(reader.rank("kettle").best(130)[0].text).toContain("kettle holds two litres");
});

test.each([
  ["how to use db.connect()", "class db.connect(path, timeout=5.0)", "db.connect(a); db.connect(b);"],
  ["What does --since do?", "-s <date>\n\n--since=<date>", "Both --since and --until apply, but --since wins."],
  ["cursor", "cursor(factory=None)", "A cursor is closed with its cursor pool."],
])("%s finds the definition, whole, before the mentions", (query, term, mention) => {
  const filler = "Some other matter is explained here at length. ".repeat(3);
  const definition = `${term}\n\nThis is the one paragraph that explains it.`;
  const mentions = Array.from({ length: 30 }, (_, number) => `${mention} That is case ${number}.`);
  expect(first(pageOf(...mentions, `${filler}\n\n${definition}`), query)).toBe(definition);
});

test("on a long page, a word is found wherever it stands, and common words alone still match", () => {
  const reader = readerOf(pageOf(...Array.from({ length: 2000 }, (_, n) => `The station has platform p${n}x.`)));
  for (let n = 1000; n < 1025; n++) {
    expect(reader.rank(`the station has platform p${n}x`).best(500)[0].heading).toBe(String(n));
  }
  expect(reader.rank("the station has")).toMatchObject({ matched: true, missing: [] });
});

test("accents tell short words apart when the query has them", () => {
  expect(first(pageOf("Con ma, con mã.", "Con má ở đây."), "con má")).toBe("## 1\n\nCon má ở đây.");
});

test("an identifier is placed in the right one of several texts", () => {
  const pages = ["", pageOf("One.", "Two."), "", pageOf("Three.", "Call a.b now.", "Four."), "Five."];
  const reader = createReader(
    pages.map((content, number) => ({ content, url: `u${number}` })),
    readContent,
  );
  expect(reader.rank("a.b").best(2000)).toMatchObject([{ url: "u3", heading: "1" }]);
  expect(reader.rank("a.b").missing).toEqual([]);
});
