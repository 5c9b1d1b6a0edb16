"""In each case, `«…»` marks what must be masked; all else must stay."""

import re

import pytest

from theus.text.secrets import env_names, is_env_file, mask_secrets

BODY = "FAKEfake0123" * 4
# In two parts, so that no scanner takes this file for a leak.
BEGIN, END = (f"-----{word} RSA PRIVATE " + "KEY-----" for word in ("BEGIN", "END"))

CASES = [
    (".env", "# Mail\nA=«b»\nexport C = «'d' # e»\nEMPTY=\n# OLD=«f»\n«stray»\n"),
    ("a/.env.local", 'KEY=«"one»\n«TWO=2»\n«three"»\nNEXT=«it\'s»\nLAST=«"open»\n'),
    ("a.pem", f"{BEGIN}\n«{BODY}»\n«ab==»\n{END}\nafter_the_key_comes_text\n"),
    ("a.pem", f"{BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES,00\n\n«{BODY}»\n"),
    ("a.json", f'{{"pem": "{BEGIN}\\n«{BODY}»\\n«ab»\\n{END}\\n", "b": 1}}'),
    ("A.java", f'String k = "{BEGIN}\\n" +\n  "«{BODY}»\\n" +\n  "{END}";'),
    ("a.py", f'pem = "{BEGIN}" + encoded_body_of_the_key + "{END}"'),
    ("a.py", f'use("«ghp_{BODY}»", "«sk-{BODY}»", "«AKIA{"FAKE" * 4}»", "task-{BODY}")'),
    ("a.md", f"curl -H 'Authorization: Bearer «{BODY}»' «eyJ{BODY}.{BODY}.{BODY}»"),
    ("a.py", 'URL = "postgres://app:«p@ss»@db:5432/a"; B = "redis://:«x1»@db"'),
    ("a.py", 'URL = f"postgres://{user}:{password}@db"; B = "http://a.test:80/@me"'),
    ("a.py", "SECRET_KEY = '«dev\\'x»'\nconnect(password=\"«hunter»\", user='a')"),
    ("a.py", 'api_key: str = "«abc»"\nconfig["DB_PASSWORD"] = b"«abc»"'),
    ("a.py", 'SECRET_KEY = (\n    "«abcdef»"\n)\nos.getenv("DB_PASSWORD", "«abc»")'),
    ("a.py", 'İ = "İİİ"; password = "«correct horse battery»"'),
    ("a.js", 'const a = {clientSecret: `«abc»`, b: process.env.API_TOKEN || "«abc»"}'),
    ("a.go", 'dbPass := "«abc»"; token := "«a1b2c3d4e5»"'),
    ("a.php", "define('DB_PASSWORD', '«abc»'); ['password' => '«abc»'];"),
    ("a.py", 'connect("host=db password=«abc» user=a"); f("it\'s", password=given )'),
    ("a.py", "SECRET_KEY = '«insecure-a%(b$(c#d^e&f*g=h»'; h['Authorization'] = 'Basic ' + a"),
    ("a.yml", "url: jdbc:mysql://db/a?user=b&password=«abc»\n"),
    ("a.html", '<a accesskey="U"><input name="password" value="{% label %}">'),
    ("a.cs", 'var c = "Server=db;Password=«abc»;User=a";'),
    ("a.py", 'password = read()\ntoken = "identifier"\nkey = "a1b2c3d4e5"\nPASSWORD = "password"'),
    ("a.py", 'log("password: " + name + "!")\nf("user", "password", "email")'),
    ("a.py", 'password_field = "pw"\nif password:\n    "docstring"\nsecret = os.environ["S"]'),
    ("a.js", 'type = hide ? "password" : "text"; m = {password: "Enter your password"}'),
    ("a.yml", "db:\n  password: «two words» # note\n  user: app\n  api_key: '«abc»'\n"),
    ("a.yml", "secret: |\n  «one»\n  «two»\nnext: 1\npassword:\n  file: a\n"),
    ("a.yml", "env:\n  - DB_PASSWORD=«abc»\n  - name: API_TOKEN\n    value: «abc»\n"),
    ("a.yml", 'env:\n  - "DB_PASSWORD=«abc»"\n  - X_SECRET=${X_SECRET:-«abc»}\n'),
    ("a.yml", "db: {user: a, password: «abc», port: 1}\n"),
    ("a.yml", "token: ${{ secrets.T }}\nid-token: write\npassword_file: a\nkey: cache-v1\n"),
    ("a.yml", "kind: Secret\ndata:\n  url: «YWJj»\ntype: a\n---\nkind: Map\ndata:\n  url: b\n"),
    ("a.json", '{"password": "«abc»", "user": "a", "token": 12, "auth": "«dXNlcjpwYXNz1»"}'),
    ("a.toml", 'password = "«abc»"\nsecret = """\n«abc»\n"""\n'),
    ("a.ini", "[db]\npassword = «abc»\naws_secret_access_key=«a/b+c»\nmin_password_length = 8\n"),
    ("a.properties", "spring.datasource.password=«abc»\n"),
    ("a.xml", '<password>«abc»</password><add key="ApiKey" value="«abc»"/><a password="«abc»"/>'),
    ("redis.conf", "requirepass «abc»\n# the password is below\n"),
    (".npmrc", "//npm.example.test/:_authToken=«abc»\n"),
    (".netrc", "machine a login b password «abc»\n"),
    ("Dockerfile", "ENV DB_PASSWORD «abc»\nENV API_TOKEN=«abc» B=c\n"),
    ("a.sh", 'export DB_PASSWORD=«abc»\nrun --password=«abc» x\nAPI_KEY=$(get)\nB_SECRET="$1"\n'),
    ("a.md", "Choose a password: anything will do.\n"),
    ("package.json", '{"jsonwebtoken": "^9.0.0", "a-secret": "1.0.0", "a-token": "workspace:*"}'),
    ("package.json", '{"scripts": {"make:secret": "node make.js"}, "a-password": "2"}'),
    ("a.fish", 'set -gx SECRET_KEY "«5f3523793»"\n'),
    ("pom.xml", '<replace token="$next-version$"/>'),
    ("a.h", '#define WIFI_PASSWORD "«abc»"\nchar password[8] = "«abc»";\n'),
    ("a.go", 'const apiKey string = "«abc»"\nvar jwtSecret = []byte("«abc»")\n'),
    ("a.rs", 'const API_KEY: &\'static str = "«abc»";\nlet secret = String::from("«abc»");\n'),
    ("a.kt", 'val apiKey: String? = "«abc»"\ndb.setPassword("«s3cr3t77»")\n'),
    ("a.cs", 'string ApiKey { get; set; } = "«abc»";\n'),
    ("a.ex", '@api_key "«abc»"\n'),
    (
        "a.js",
        'x = {\n  clientSecret:\n    "«abc»",\n};\nif (password === "«s3cr3t77»") f("token");',
    ),
    (
        "a.py",
        'getenv(\n  "SECRET_KEY", "«abc»"\n)\ngetenv("API_KEY") or "«abc»"\nPASSWORD = f"«abc»"',
    ),
    ("a.rb", 'ENV.fetch("API_KEY") { "«abc»" }\n'),
    ("a.plist", "<key>ApiKey</key>\n<string>«abc»</string>\n"),
    ("a.py", 'errors["password"] = "Too short"\nrun("SET password=:pw")\nf"db://{u}:{q(p)}@h"'),
    ("a.js", 'USER_KEY = "currentUser"\nSET_ACCESS_TOKEN = "auth/SET_ACCESS_TOKEN"\n'),
    ("a.js", 'API_KEY = "X-Api-Key"\nAUTH_TOKEN = "shop.auth"\nUSER_KEY = "«a81f0c2e77»"\n'),
    ("a.vue", '<Form :password="form.pw" @reset-password="onReset" password="«abc»" />'),
    ("a.yml", "password: !Ref Given\nsecret: *shared\n"),
    (
        "lang/de.json",
        '{"password": "Passwort", "token": "\\u30a2\\u30af", "apiKey": "«a81f0c2e77d4»"}',
    ),
    ("pyproject.toml", '[project.scripts]\nmake-token = "app.cli:main"\n'),
]


@pytest.mark.parametrize(("path", "marked"), CASES, ids=range(len(CASES)))
def test_secrets_are_masked_and_all_else_stays(path, marked):
    expected = re.sub("«.*?»", "REDACTED", marked)
    assert mask_secrets(re.sub("[«»]", "", marked), path) == expected
    assert mask_secrets(expected, path) == expected


def test_env_files_are_known_by_name():
    names = [".env", "a/.env.production", "prod.env", ".envrc", ".ENV"]
    others = ["env.py", ".env.d.ts", "app.env.js", ".environment/a", "environment", "a.env.java"]
    assert [name for name in names + others if is_env_file(name)] == names


def test_env_names_and_their_lines_survive_masking():
    text = '# NOTE=a\nA=1\n\nexport B="x\nINSIDE=y"\nC=\n'
    assert env_names(text) == [("A", 2), ("B", 4), ("C", 6)]
    assert env_names(mask_secrets(text, ".env")) == env_names(text)


@pytest.mark.parametrize("path", [".env", "a.yml", "a.py", "a.sh"])
@pytest.mark.parametrize(
    "unit",
    [
        "password",
        'password="',
        "password: ",
        "eyJ",
        "://a:",
        f"{BEGIN}\n",
        "A='\n",
        "key ",
        "password=",
        "pass:-",
        "${PASS:-",
        "?pass=",
        "sk-",
        " ",
    ],
)
def test_repetitive_input_finishes_and_keeps_its_lines(path, unit):
    text = unit * 10_000
    assert mask_secrets(text, path).count("\n") == text.count("\n")
