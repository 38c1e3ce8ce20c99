import { isOrdinaryWord } from "./secret-values.js";
import { type Span, spanOfTail } from "./span.js";

// Each shape consumes the run that it starts, or fails within a fixed distance, so a scan is linear.
const TOKEN_SHAPES = [
  /sk-[\w-]{20,}/, // DeepSeek, OpenAI, Anthropic
  /(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{16,}/, // Stripe
  /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}/,
  /gl(?:pat|rt|dt|ptt|cbt|ft|imt|oas|soat|agent|rtr|ffct|wt)-[\w-]{20,}/,
  /(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{10,}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
  /AIza[\w-]{35,}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}/,
  /(?:npm|hf|gsk|r8|do[opr]_v1|shp(?:at|ss|ca|pa)|sbp|lin_api|ntn|pnu|rubygems|sntryu|nfp|secret|sq[uap]|ph[xsar]|vcp|sbp_v0)_[A-Za-z0-9]{30,}/,
  /(?:xai|pplx|pul|csk|dp\.(?:pt|st|ct|sa))[-.][A-Za-z0-9]{40,}/,
  /(?:pypi-AgE|dckr_[po]at_|hv[sbr]\.|sq0(?:atp|csp)-|pscale_(?:tkn|pw|oauth)_|sb_secret_|HRKU-|AVNS_)[\w-]{16,}/,
  /(?:xkeysib-|PMAK-|NRAK-|tskey-[a-z]{3,8}-|nvapi-|tvly-|lsv2_(?:pt|sk)_|pcsk_|figd_|glsa_|fo1_|tgp_v1_|sha256~)[\w-]{24,}/,
  /(?:ATATT3|AKCp|ABSK|ops_eyJ|sntrys_|glc_|eyJrIjoi|fm2_|EAA[AMC](?=[A-Za-z0-9]{56}\b))[\w+/=-]{56,}/,
  /(?:dapi|key-|SK)[a-f0-9]{32}\b|[a-f0-9]{32}-us\d{1,2}\b/, // Databricks, Mailgun, Twilio, Mailchimp
  /LTAI[A-Za-z0-9]{12,20}\b|AKID[A-Za-z0-9]{32}\b/, // Alibaba, Tencent
  /(?:y[0-3]_[A_][\w-]{50,}|AQVN[\w-]{35,})/, // Yandex
  /(?:bot)?\d{8,10}:AA[\w-]{33}/, // Telegram
  /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}(?![\w-])/, // Discord
  /[\w~.]{3}\dQ~[\w~.-]{31,34}/, // Microsoft Entra
  /[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}/, // Terraform Cloud
  /(?:cf(?:at|ut|k)_|CLOJARS_|llx-|bedrock-api-key-|SWM(?:TKN|KEY)-1-|BBDC-|ATBB|GR1348941)[\w-]{20,}/,
  /(?:sl\.(?:u\.)?|1\/\/0)[\w-]{90,}|dt0c01\.\w{24}\.\w{64}|oy2[a-z\d]{43}\b/, // Dropbox, Google, Dynatrace, NuGet
  /django-insecure-[^\s"'`]{30,}/,
  /LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJVkFU|FQyBQUklWQVRF|PUEVOU1NIIFBS)[\w+/=]+/, // A private key in base64
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  /eyJ[\w-]{8,512}\.eyJ[\w-]{8,}(?:\.[\w-]+)?/, // JSON Web Token
];

/** Not inside a word, where an escape (`\n`, `%20`, a colour code) does not count as one. */
const START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}|[[;]\d{1,3}m))`;
const TOKEN = new RegExp(`${START}(?:${TOKEN_SHAPES.map((shape) => shape.source).join("|")})`, "g");

/** What stands before a value that is known by nothing else. */
const LABELS = [
  /aws_?secret_?access_?key["']?[ \t]{0,8}[=:][ \t]{0,8}["']?(?=[\w/+]{40}(?![\w/+]))/,
  /_authToken=(?=[\w+/=-]{16})/,
  /AccountKey=(?=[\w/+]{40})/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/(?=T\w{8})/,
  /discord(?:app)?\.com\/api\/webhooks\/\d{15,20}\/(?=[\w-]{40})/,
  /(?:feishu\.cn|larksuite\.com)\/open-apis\/bot\/v2\/hook\/(?=[\da-f]{8}-)/,
];
const LABELLED = new RegExp(`(?:${LABELS.map((label) => label.source).join("|")})([\\w/+=-]+)`, "gi");

const URL_PASSWORD = /:(?:\/\/|\\\/\\\/)[^\s:/?#"'`<>\\[\]]{0,256}:([^\s/?#"'`<>\\]{1,512})(?=@[\w[$%{])/g;
/** Go's MySQL driver takes a login without a scheme. */
const DSN_PASSWORD = /:([^\s:"'`]{1,128})(?=@(?:tcp|unix)\()/g;

/** A variable, a format field or a stand-in from documentation. */
const STAND_IN =
  /^(?:\$[A-Z_][A-Z0-9_]*|\$(?:[a-z_]+|\d)|.*[$#][{(].*|\{.*\}|\[.*\]|\(.*\)[*+]?|%(?:\(\w+\))?[sv]|%\w+%|\*+|x+|\.+)$/;

const tailsOf = (text: string, pattern: RegExp, keeps: (value: string) => boolean): Span[] =>
  [...text.matchAll(pattern)].flatMap((match) => {
    const value = match[1] ?? match[0];
    return keeps(value) ? [spanOfTail(match, value)] : [];
  });

export const findTokens = (text: string): Span[] => [
  ...tailsOf(text, TOKEN, (token) => !isHyphenatedName(token)),
  ...tailsOf(text, LABELLED, () => true),
];

/** `sk-folding-cube-animation-2` is a class name: short lower-case words. */
function isHyphenatedName(token: string): boolean {
  return (
    token.startsWith("sk-") &&
    token.split(/[-_]+/).every((word) => /^(?:[a-z]{0,15}\d{0,2}|nistp\d+|ed25519|\d{1,4})$/.test(word))
  );
}

export function findUrlPasswords(text: string): Span[] {
  const patterns = /@(?:tcp|unix)\(/.test(text) ? [URL_PASSWORD, DSN_PASSWORD] : [URL_PASSWORD];
  return patterns.flatMap((pattern) =>
    tailsOf(text, pattern, (password) => !STAND_IN.test(password) && !isOrdinaryWord(password)),
  );
}
