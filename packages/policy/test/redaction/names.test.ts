// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the inputs are other languages' syntax
import { expect, test } from "vitest";
import { createRedactor, MASK } from "../../src/index.js";

const { mask, maskFile } = createRedactor([]);

/** «…» marks what must be masked. */
const SECRETS = [
  ["access.csv", "System,Login,PW\nJira,svc,«jira-bot-77»"],
  ["nslcd.conf", "bindpw «Ldap.Bind.17»"],
  ["notes.md", "mot de passe : «Bonjour75001»\ncontraseña: «Madrid2020»\nパスワード: «sakura0401»"],
  ["users.csv", '﻿id,name,Password,note\r\n1,"Roe, Jo","«sunflowerfield»","two\r\nlines"\r\n2,bo,«a4ayc80OGda4B7»,\r\n'],
  ["export.tsv", "name\turl\tapi_key\nprod\thttps://x.test\t«maple-1003»"],
  ["zugang.csv", "Benutzer;Passwort;Host\nadmin;«Kolibrifeder»;db1"],
  [
    "accounts.md",
    "| Service | User | Password |\n| --- | --- | --- |\n| grafana | admin | «orbit_1005» |\n| db | root | `«wren-4471»` |",
  ],
  ["psql.txt", " id | login | password\n----+-------+---------\n  1 | admin | «wren-4471»"],
  [
    "seed.sql",
    "INSERT INTO users (name, made, `password`) VALUES\n  ('O''Hara, Al', now(), '«swordfish»'),\n  ('bo', NULL, N'«marmalade»');",
  ],
  ["login.sql", "CREATE LOGIN app WITH PASSWORD = N'«swordfish»';"],
  ["secret.yaml", "kind: Secret\nstringData:\n  db: «wren-4471»\n  username: app-2024\nport: alpha-8080"],
  ["a.yml", "passwords:\n  admin: «wren-4471»\napi_keys:\r\n  - «be47addbcb8f60566a3d7fd5a36f8195»\r"],
  ["a.toml", '[api_keys]\nweather = "«d6f0c71ef0c88e45»"\n[other]\nbuild = "alpha-8080"'],
  ["a.yml", "password: &db «swordfish»\nsecret: !!str «marmalade»\ntoken:\n  «WeGXBtUdOfZnE7»"],
  ["pod.yaml", '- value: "«Winter1030»"\n  name: REDIS_PASSWORD'],
  ["stack.yaml", "  DBPassword:\n    Type: String\n    Default: «Kolibri1074»"],
  ["a.yml", 'test: ["CMD", "mysqladmin", "ping", "-p«swordfish»"]'],
  ["a.properties", "mail.password «Winter1036»\nurl=jdbc:oracle:thin:scott/«marmalade»@db:1521:orcl"],
  [
    "Web.config",
    '<password>\n  «Dhfayl8F19Ei67»\n</password>\n<setting name="ApiKey" serializeAs="String">\n  <value>«Kolibri1050»</value>',
  ],
  [
    "a.py",
    'USER, PASSWORD = "admin", "«Winter1065»"\nconn = pymysql.connect("localhost", "root", "«eF8xsy8wuQzQP7»", "db")',
  ],
  ["A.java", 'if ("«Heron2291»".equals(password)) {}\nrun(user, "«Winter2024!»", "«Admin@1234»");'],
  ["a.sh", 'keytool -storepass «swordfish»\necho "«marmalade»" | sudo -S ls\nnet use Z: /user:me «wren-4471»'],
  ["notes.txt", "The admin password is «Winter1138»."],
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
  [
    "mailer.js",
    'const t = createTransport({ service: "gmail", auth: {\n  user: "me@corp.test",\n  pass: "«qzvk wmrt ypld hxna»",\n}});',
  ],
  [
    "task-def.json",
    '{"environment": [\n  {\n    "name": "DB_PASSWORD",\n    "value": "«Marigold77»"\n  }, {"name":"SESSION_SECRET","value":"«lanternfishparade»"}]}',
  ],
  ["database.yml", "production:\n  username: shop\n  password: «BlueOtterRiver»"],
  ["app.ini", "[database]\nuser = shop\npassword = «Thornbury»"],
  [".travis.yml", "env:\n  global:\n    - DEPLOY_TOKEN=«b81f03aa97c24e11»"],
  ["Makefile", "DB_PASSWORD ?= «Vellum_209»\nexport PGPASSWORD := «quince-tree-4»"],
  [
    "deploy.ps1",
    "$password = ConvertTo-SecureString \"«Kestrel#2291»\" -AsPlainText -Force\n$env:SQL_PASSWORD = '«Juniper!55»'",
  ],
  ["run.bat", 'set "DB_PASSWORD=«Walnut$881»"'],
  ["context.xml", '<Resource name="jdbc/a" username="app" password="«Tamarind_31»" />'],
  ["beans.xml", '<property name="password"><value>«Larkspur09»</value></property>'],
  ["hibernate.cfg.xml", '<property name="hibernate.connection.password">«Foxglove#3»</property>'],
  ["web.xml", "<param-name>smtpPassword</param-name>\n<param-value>«Ironbark42»</param-value>"],
  ["strings.xml", '<string name="maps_api_key" translatable="false">«4f9c1b77e2d04a8bb3aa»</string>'],
  [
    "config.exs",
    'config :app, Repo, username: "app", password: "«saffronhill»",\n  secret_key_base: "«k3Jd8s+Qm1Zp0Xv7Lw9Ty2Ub4Nc6Re5A»"',
  ],
  ["config.rb", "Redis.new(:password => '«nightjar-19»')\nENV['SMTP_PASSWORD'] ||= '«obsidian-gate»'"],
  ["profiles.clj", '{:db {:user "app" :password "«pomelo-8812»"}}'],
  ["config.lua", 'local db = { pwd = "«Gannet4407»" }'],
  [
    "Conn.java",
    'DriverManager.getConnection("jdbc:postgresql://db/app", "app", "«Heronsgate9!»");\nprops.put("password", "«yarrowfield»");\nnew PasswordAuthentication("me@corp.test", "«Bramble#204»".toCharArray());',
  ],
  [
    "client.py",
    'requests.get(url, auth=("admin", "«Cinder!3390»"))\nserver.login("me@corp.test", "«Mallow&1187»")\nconn = psycopg2.connect("host=db user=app password=«periwinkle» dbname=app")\nAPI_KEYS = ["«7d1e90c4b2a84f3e»", "«c09b7e5512fd48aa»"]',
  ],
  [
    "db.php",
    '$db = new PDO("mysql:host=db;dbname=a", "root", "«Sorrel*5521»");\n$link = mysqli_connect("localhost", "root", "«Teasel_664»", "shop");\n$pass = "«wolfsbane7»";',
  ],
  [
    "nb.ipynb",
    '    "os.environ[\\"WANDB_API_KEY\\"] = \\"«e4b7a1c9d2f8035e6a7b»\\"\\n",\n    "password = \'x\' if 0 else None\\n",\n    "db_password = \'«Alder-7731»\'\\n"',
  ],
  ["nginx.conf", 'proxy_set_header Authorization "Basic «YWRtaW46c3dvcmRmaXNoMTI=»";'],
  [
    "wg0.conf",
    "[Interface]\nPrivateKey = «q7Lw2Zc+Hn5Vd81kPx0aTj4Rb6Ye9Us3Mf2Gi7Ko1Cw=»\nPresharedKey = «Xe3Nv8bQ1mK6sD0hJ5tW9yA2cF7gL4pR+uZ8oI3kV6M=»",
  ],
  ["wpa_supplicant.conf", 'network={\n  ssid="home"\n  psk="«marmaladesky»"\n}'],
  ["inventory", "web1 ansible_user=deploy ansible_ssh_pass=«Dunlin2290» ansible_become_pass=«cloudberry»"],
  [
    "api.http",
    "GET https://api.corp.test/v1\nAuthorization: Bearer «d4c8f1a09b7e4c2d8e11»\nCookie: sessionid=«a9f3k2m8q1w7e5r4t6y0»",
  ],
  [
    "README.md",
    "Log in as admin. Password: `«Plover!7745»`\n| DB_PASSWORD | «Kittiwake31» |\n**Password:** «Redwing#908»",
  ],
  ["app.service", 'Environment="API_SECRET=«tanglewoodmist»"'],
  [
    "compose.yml",
    '    command: redis-server --requirepass «gorsebloom»\n    environment:\n      RABBITMQ_DEFAULT_PASS: «Fernleaf»\n      NEO4J_AUTH: «neo4j/Stonechat88»\n      MYSQL_PWD: «prod-db-password»\n      JWT_SECRET: "«keep this one private 2024»"\n      SENTRY_DSN: https://«3f1a9c7be2d54810a6c4d9e8f7b01234»@errors.test/2\n      PIN_PASSWORD: «830417»',
  ],
  ["sa.js", 'const url = "https://blobs.test/c?sv=2022-11-02&sig=«Zk3x9QpL2mN8vB4cR7tY1uW5eA6sD0fG%2BhJ%3D»";'],
  ["app.toml", "[auth]\npassword = '''«Whin\"chat5»'''\n\"api-token\" = \"«m2n4b6v8c0x1z3»\""],
  ["settings.gradle.kts", 'credentials { password = "«Corncrake!1»" }'],
  ["App.swift", 'static let clientSecret: String = "«p9Lk2Jh7Gf4Ds1Aq»"'],
  [
    "ora.sh",
    'sqlplus scott/«Tig3rLily»@db\necho "deploy:«Shrike5509»" | chpasswd\ndocker login -u ci -p «Avocet!662» registry.corp.test\nredis-cli -a «Bittern7718» ping\nopenssl pkcs12 -passout pass:«Curlew9034»',
  ],
  ["config.json", '{"db": {"pass": "«Lapwing»", "user": "x"}, "пароль": "«Зяблик2031»", "密码": "«Wryneck803»"}'],
  ["notes.txt", "staging (id:deploy pw:«Wr3n7Qz!») password:«Teal49#x»"],
  ["a.c", 'curl_easy_setopt(curl, CURLOPT_PASSWORD, "«Rk7Tz2Qm9Vb4»");'],
  ["a.php", "define( 'DB_PASSWORD' , '«swordfish»' );"],
  ["jwks.json", '{"kty": "EC", "x": "f83OJ3D2xF1Bg8vub9tLe1", "d": "«q7Lw2ZcHn5Vd81kPx0aTj4Rb6Ye9Us3M»"}'],
  ["init.sql", "CREATE USER app IDENTIFIED BY «Grebe4471»;"],
  ["a.py", 'PASSWORD = "«Th3 Raven!»"\ndb_password: SecretStr = Field(default="«Merlin_7781»")'],
  ["appsettings.json", '"Jwt": {\n  "Key": "«ThisIsALongSigningPhrase2024»"'],
  ["a.rs", 'env::var("JWT_SECRET").unwrap_or("«serin_9_finch»".into());'],
  ["a.js", 'jwt.sign(payload, "«Redpoll#signing1»");'],
  ["ops.txt", "lftp -u deploy,«Rook4477» ftp.test\nstats auth admin:«Bunting314»\nsecret_id: «Gx2Lq8Wz5Rt1Yp7N»"],
  ["users.yml", 'passwords:\n  - "«Linnet#1»"\n  - «Pipit-22x»\nnext: 1'],
  ["sites.xml", '<Pass encoding="base64">«U3RvbmVjaGF0OTk=»</Pass><env>DB_PASSWORD=«dunnock4»</env>'],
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
  ["a.js", 'if (typeof makeAccessToken === "function") auth.login(user, "password"); pass = "shadow";'],
  ["bun.lock", '"js-tokens": ["js-tokens@4.0.0", "", {}, "sha512-RdJUflcE3cUzKiMqQgsCu06FPu9UdIJO0beY=="],'],
  ["routes.rb", 'post "/reset_password" => "login#reset_password"\nSha256Password => "sha256_password"'],
  [
    "a.md",
    "| Option | Password | Since |\n| - | - | - |\n| ssh | Required | 1.2 |\nHash the password with PBKDF2WithHmacSHA256 (a1b2c3d), per RFC8018.",
  ],
  ["a.js", '// The OpenID4VCI credential\nif (token["x5t#S256"]) login({ id: "user_123", password });'],
  [
    "a.yml",
    "secrets:\n  db:\n    file: ./db1.txt\ndata:\n  build: alpha-8080\nos: { image: windows-2022, crypto: OpenSSL }",
  ],
  ["a.graphql", "type A { size: Uint64! }\n# A sqlite3* connection"],
  ["a.log", "src/token:12:const a = 1\nimage: vault-secret:1.20.3"],
  ["a.js", 'const hints = { password: "Minimum 8 characters" };'],
  ["a.config", '<add assembly="Web, Culture=neutral, PublicKeyToken=b03f5f7f11d50a3a" />'],
  ["package.json", '"js-tokens": "^4.0.0", "generate-password": "1.7.1", "secret": "~10.12.0"'],
])("leaves %s whole: %j", (path, text) => {
  expect(maskFile(text, path)).toBe(text);
  expect(mask(text)).toBe(text);
});

test("a translation of the word is no password", () => {
  expect(maskFile('"password": "Wachtwoord"', "src/locales/nl.json")).not.toContain(MASK);
});

test("git's output is masked by the syntax of each file that it names", () => {
  const diffOf = (path) => `diff --git a/${path} b/${path}\n@@ -9 +9 @@\n-password = BlueOtter\n`;
  expect(mask(diffOf("a.ini") + diffOf("a.py"))).toBe(diffOf("a.ini").replace("BlueOtter", MASK) + diffOf("a.py"));
});

test.each(["a: 1\r", "a: 1\r\n", "\ufeff", "db:\n\u00a0\u00a0"])("a setting is masked after %j", (start) => {
  expect(maskFile(`${start}password: BlueOtter\rb: 2`, "a.yml")).toBe(`${start}password: ${MASK}\rb: 2`);
});

test.each([
  "test auth::token::refresh_after_30_days ... ok",
  "tests/test_auth.py::TestToken::test_401_on_expiry FAILED",
  "user=1\n    --- PASS: TestLogin401 (0.00s)",
  "PASS: test-ssh2_12.sh\npass: 120000",
  "Unexpected token: identifier12",
  "> Task :auth:compileJava21\n@acme/auth:build12: done",
])("the names of tests and tasks stay whole: %j", (output) => {
  expect(mask(output)).toBe(output);
});
