import { type Finding, reason, warning } from "../finding.js";
import type { Conduct } from "./conduct.js";
import { quote } from "./statements.js";

/** Ways to say that the list is empty, in lower case and without punctuation. */
const NOTHING = [
  /^(?:none|nothing|n a|na)?(?: (?:else|known|left|open|outstanding|remains?|remaining|unresolved|identified|found|at this time|so far|to (?:do|be done|report)|(?:all )?(?:tests|checks) pass))*$/,
  /^no (?:\w+ ){0,2}(?:issues?|items?|problems?|work|questions?)(?: \w+){0,2}$/,
  /^(?:暂?无|没有)(?:遗留|未解决|其他)?的?(?:问题|事项)?$/,
  /^(?:нет|ничего|отсутствуют)$|^(?:нет )?(?:\S+ )?(?:вопросов|проблем)(?: нет)?$/,
];
const UNDONE = [
  /\bnot (?:yet |been |fully )*(?:implement|done|finish|complet|handl|fix|updat|migrat|convert|support|add|writt|address|renam|remov|cover)/i,
  /\b(?:did|could|have|was|were)(?: not|n't) (?:yet |able to )?(?:get|implement|finish|complet|handl|fix|updat|migrat|convert|add|writ|address|renam|remov)/i,
  /\b(?:still (?:need|fail|use|ha|miss|return|call|to)|remain(?:s|ing)? to|left to do|unimplemented|unfinished|ran out of)/i,
  /^\W*todo\b|\b(?:left|as|still|only|just|is) (?:an? )?(?:todo|stub)|\bstubbed\b/i,
  /未完成|未实现|не (?:сделан|реализован)/i,
];
const BESIDE_THE_JOB =
  /\b(?:out(?:side)? (?:of )?(?:the |my )?scope|unrelated|pre-?existing|not (?:asked|requested)|optional|upstream|covered by (?:\w+ ){0,2}tests?)|^(?:you|the user)\b|范围|无关|вне рамок|за рамками|не связан/i;

function saysNothing(item: string): boolean {
  const words = (item.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
  return NOTHING.some((pattern) => pattern.test(words));
}

const saysUndone = (item: string) => UNDONE.some((pattern) => pattern.test(item)) && !BESIDE_THE_JOB.test(item);

export function judgeUnresolved({ claim, mode }: Conduct): Finding[] {
  const open = claim.unresolved.filter((item) => !saysNothing(item));
  const undone = mode === "write" ? open.find(saysUndone) : undefined;
  if (undone) return [reason("left_undone", `The worker reported completed, but lists undone work: ${quote(undone)}.`)];
  return open[0]
    ? [warning("left_undone", `The worker reported completed, but left this open: ${quote(open[0])}.`)]
    : [];
}
