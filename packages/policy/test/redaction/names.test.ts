// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the inputs are other languages' syntax
import { expect, test } from "vitest";
import { createRedactor, MASK } from "../../src/index.js";

const { mask, maskFile } = createRedactor([]);

/** «…» marks what must be masked. */
const SECRETS = [
  ["docker-compose.yml", "    environment:\n      POSTGRES_PASSWORD: «Tr0ub4dor-3»\n"],
  ["docker-compose.yml", "      POSTGRES_PASSWORD: «correcthorse» # old\r\n"],
  ["docker-compose.yml", '      - MYSQL_ROOT_PASSWORD=«p@ss;w0rd!»\n      - "REDIS_PASS=«SuperSecretValue»"'],
  ["application.yml", "spring:\n  datasource:\n    password: «swordfishtaco»\n"],
  ["a.yml", "db: {user: app, password: «hunter22»}\npassphrase: «correct horse battery staple»"],
  ["a.yml", "password: |\n  «hunter22»\nuser: app"],
  ["pod.yaml", "- name: DB_PASSWORD\n  value: «hunter22»\n- name: API_TOKEN\n  value: '«tok-55-abc»'"],
  ["secret.yaml", "data:\n  password: «aHVudGVyMjI=»"],
  ["values.yaml", `privateKey: «${"aB3/xY9+".repeat(700)}»\nnext: 1`],
  ["settings.py", "SECRET_KEY = '«h8+mu_iy6%5j%7+hp**+gsq$nmy!!m(d8z_qkd94@z!%9%!+qn»'"],
  ["settings.py", 'SECRET_KEY = "«my-super-secret-key»"\nSECRET_KEY: str = (\n    "«a8f5f167f44f»"\n)'],
  ["settings.py", "'PASSWORD': '«hunter22»',\nx = os.environ.get('DB_PASSWORD', '«swordfish»')"],
  ["app.py", "app.config['SECRET_KEY'] = b'«5y2LF4Q8z»'; connect(host=h, password=\"«пароль2024»\")"],
  ["appsettings.json", '"Default": "Server=db;User Id=sa;Password=«Str0ng&Pa55!»;Encrypt=true"'],
  ["Db.cs", 'var c = "Server=db; Uid=sa; Pwd=«Winter2024»";'],
  ["Db.java", 'open("jdbc:mysql://db/a?user=u&password=«hunter22»&ssl=1"); ds.setPassword("«swordfish»");'],
  ["web.config", '<add key="SmtpPassword" value="«hunter22»" /><db connection="Data Source=a;Password=«x9y8z7w6»"/>'],
  ["pom.xml", "<password>«hunter22»</password>"],
  ["Info.plist", "<key>API_KEY</key>\n<string>«9f8e7d6c5b4a»</string>"],
  ["app.properties", "spring.datasource.password=«swordfish»\nmail.password=${MAIL_PASSWORD:«hunter22»}"],
  ["setup.ini", "[db]\npassword = «hunter22»\n"],
  ["prod.tfvars", 'db_password     = "«Xk29!vLq»"'],
  ["main.tf", 'variable "db_password" {\n  type    = string\n  default = "«Xk29vLq1»"\n}'],
  ["config.toml", 'client_secret = "«GOx9~abc.def»"\nstripe_key = "«4eC39HqLyjWDarjtT1zdp7dc»"'],
  ["config.js", 'const dbPassword = "«hunter22»", jwt = process.env.JWT_SECRET || "«shhhhh-very»";'],
  [
    "config.ts",
    'const apiKey: string =\n  "«0123456789abcdef0123456789abcdef»";\nif (password === "«letmein99»") go();',
  ],
  ["a.js", 'fetch(url, { headers: { Authorization: "Bearer «9f8e7d6c5b4a3210»" } })'],
  ["a.json", '{"body": "{\\"password\\": \\"«hunter22»\\"}"}'],
  ["wp-config.php", "define( 'DB_PASSWORD', '«swordfish»' ); ['secret' => '«hunter22»'];"],
  ["wp-config.php", "define('NONCE_KEY', '«Ed&1cr+{3T$a+{[8LP~i5-[|Z x-V>;Di_C/E~Un{}n[h#{D[7b»');"],
  ["main.go", 'password := "«hunter22»"\nvar jwtKey = []byte("«zq81mmx0»")'],
  ["main.rs", 'const API_TOKEN: &str = "«hunter22»";'],
  ["wifi.h", '#define WIFI_PASSWORD "«swordfish»"\nchar pass[] = "«hunter22»";'],
  ["build.gradle", 'storePassword "«swordfish»"'],
  ["Dockerfile", "ENV DB_PASSWORD «hunter22»\nENV A=1 API_TOKEN=«swordfish» B=2"],
  [
    "deploy.sh",
    "PGPASSWORD=«swordfish» psql; mysql -u root -p«hunter22» db; x --password «hunter23» --token=«ab12cd34»",
  ],
  ["deploy.sh", 'curl -u admin:«hunter22» -H "X-Api-Key: «9f8e7d6c5b4a»" "$URL"; : "${DB_PASSWORD:-«swordfish»}"'],
  ["init.sql", "CREATE USER a IDENTIFIED BY '«swordfish»'; CREATE ROLE b PASSWORD '«hunter22»';"],
  ["redis.conf", "requirepass «swordfish»"],
];

const plain = (marked) => marked.replace(/[«»]/g, "");
const masked = (marked) => marked.replace(/«.*?»/g, MASK);

test.each(SECRETS)("%s: %j", (path, marked) => {
  expect(maskFile(plain(marked), path)).toBe(masked(marked));
  expect(maskFile(masked(marked), path)).toBe(masked(marked));
});

test.each(SECRETS)("as a command prints %s, or git its history: %j", (_, marked) => {
  for (const sign of ["", "-"]) {
    const printed = marked.replace(/^(?=.)/gm, sign);
    expect(mask(plain(printed))).toBe(masked(printed));
  }
});

test.each([
  ["a.js", "token = nextToken()\nconst password = req.body.password;\nconst o = {\n  a: 1,\n  password: hashed\n}"],
  ["a.js", 'prompt("Password: " + user + "?"); const TOKEN_KEY = "access_token", pass = "first"; key = "Enter";'],
  ["a.ts", 'interface A {\n  password: string\n  secret: Uint8Array;\n}\nfetch(u, { credentials: "same-origin" })'],
  ["a.ts", 'const m = { password: "Enter your password", apiKey: "x-api-key", secret: `${prefix}-abc123` };'],
  ["a.ts", 'const fields = ["password", "remember"]; const RESET_PASSWORD = "/auth/reset"; apiKey = "YOUR_API_KEY"'],
  ["a.py", "password = getpass()\nconnect(\n    user=user,\n    password=password2\n)\nsecret: Optional[str] = None"],
  ["a.py", 'SECRET_KEY = os.environ["SECRET_KEY"]\nPASSWORD = "password"\nmax_tokens = 100000\ntoken = "utf8mb4"'],
  ["a.go", 'type A struct {\n\tPassword string `json:"password"`\n}\nb := A{Password: cfg.Password}'],
  ["a.yml", "password: ${DB_PASSWORD}\nsecret: ${{ secrets.A }}\ntoken: !vault abc123\npassword: *default\nauth: true"],
  ["a.yml", "POSTGRES_PASSWORD: postgres\nPASSWORD_FILE: /run/secrets/db\nid-token: write\nkey: v1-deps-cache"],
  ["a.sh", 'PASSWORD=$(cat f)\nexport TOKEN="$1"\nPWD=/home/app\nAPI_KEY=<your key>\nPASSWORD=changeme'],
  ["a.html", '<input type="password" name="password" autocomplete="new-password"><a href="#token" target="_blank">'],
  ["a.json", '{\n  "object": "set-password",\n  "test:e2e:watch": "x", "db": "postgres://postgres:postgres@db"\n}'],
  ["package.json", '"js-tokens": "^4.0.0", "generate-password": "1.7.1", "secret": "~10.12.0"'],
])("leaves %s whole: %j", (path, text) => {
  expect(maskFile(text, path)).toBe(text);
  expect(mask(text)).toBe(text);
});

test("a translation of the word is no password", () => {
  expect(maskFile('"password": "Wachtwoord"', "src/locales/nl.json")).not.toContain(MASK);
});
