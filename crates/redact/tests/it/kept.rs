//! What only looks like a secret stays, and its nearest look-alike still goes.

use footbridge_redact::MARK;
use serde_json::json;

use crate::checks::{assert_json, assert_json_stays, assert_redacted};

#[test]
fn the_colon_of_a_block_gives_no_value() {
    assert_redacted(&[
        "for token in tokens: print(token)",
        "if not password: raise ValueError(\"x\")",
        "if token: use(token)",
        "while next(a) != secret: count += 1",
        "with open(path) as secret: data = secret.read()",
        "if token: mode = \"user\"",
        "words.sort(key=lambda token: token.rank)",
        "if not password: password = \"«hush»\"",
        "def connect(token: str = \"«hush»\"): pass",
        "for the admin password: «hush1»",
    ]);
}

#[test]
fn a_program_keeps_its_variables_and_loses_its_literals() {
    assert_redacted(&[
        "f(secret=key)",
        "token = next_token",
        "token = first if ready else second",
        "import os\ntoken = tok\npassword = a * b\nsecret = [x for x in y]\ntoken = 0\n",
        "client = Client(\n    token=tok,\n    password=pw)\n",
        "def f(token: Lexeme, password: Hashed):\n    return {\"token\": tok, \"secret\": s}\n",
        "type A struct {\n\ttoken  int64\n\tname   string\n}\n",
        "import os\nsecret = '%s:%s' % (a, b)\nreq.add_header('X-Api-Key', 'Basic ' + key)\n",
        "import os\nprivate_key: Ed25519Key | None\n",
        "const a = 1;\nsend({ token: t, password: p });\n",
        "token = f\"{user}:{key}\"\nsecret = \"Bearer \" + key\npassword = \"-\".join(words)\n",
        "import os\npassword = \"«hush»\"\ntoken = f\"«hush{n}»\"\npin = «4821»\n\
        secret = «hush22»\n",
        "import os\nsalary = «50»\nos.system(\"run password=«hush» now\")\n",
        "function up() {\n  DB_PASSWORD=«hush»\n  run --token=«hush» a\n}\n",
        "```python\nimport os\ntoken = tok\n```\n```ini\npassword = «hush»\n```\n",
        "12:00 INFO login(user=ivy, password=«hush»)",
    ]);
}

#[test]
fn the_comments_of_a_program_stay() {
    assert_redacted(&[
        "import re\n# token: next word\n# password: user input, unchecked\n\
        x = 1  # token: unused\n",
        "def f(password):\n    \"\"\"Signs in.\n\n    :param password: plain text\n    \"\"\"\n",
        "// token: the word at the cursor",
        "# token = the next word",
        "import re\n# password: «hush22»\n# token = \"«hush»\"\n",
    ]);
}

#[test]
fn a_title_stays_and_a_passphrase_goes() {
    assert_redacted(&[
        "Token: see the wiki page",
        "Password: reset link broken",
        "[Bug] Password: reset link broken on iOS 17",
        "API key: ask your admin",
        "Password: reset link broken\n\nI clicked it twice.\n",
        "Password: reset link broken\nToken: see the wiki page\n",
        "passphrase: «hush horse battery»",
        "Passphrase: «hush horse battery»",
        "password: «hush horse battery»",
        "User: ivy\nPassword: «hush horse battery»\n",
        "Wifi Password: «hush horse battery»",
        "Password: «hush22 for the admin»",
        "Token: «Bearer hush»",
        "a: 1\nsecret: «keyboard cat»\n",
    ]);
}

#[test]
fn the_tokens_of_a_text_stay() {
    assert_redacted(&[
        "token,count,pos\nthe,120,DET\nisn't,4,AUX\n\",\",9,PUNCT\npassword,2,NOUN\nmp3,1,X\n",
        "token,count\nthe,120\npassword,12\n",
        "token,count\nthe,1\ncat,2\n«hush4f9a1c77»,3\n",
        "token,count,pos\n«hush4f9a»,1,a\n«SEKy2abc»,2,b\n",
        "user,token\nivy,«hush»\n",
    ]);
    assert_json_stays(&[
        json!([["token", "count"], ["the", 5]]),
        json!({"columns": ["token", "count"], "data": [["the", 5]]}),
    ]);
}

#[test]
fn the_count_of_a_word_stays() {
    assert_json_stays(&[
        json!([["password", 12]]),
        json!({"top": [["oauth2", 40], ["password", 12], ["token", 0.25]], "a": ["secret", 3]}),
    ]);
    assert_redacted(&["[('password', 12), ('oauth2', 7)]"]);
    assert_json(&[
        (json!([["pin", 1234]]), json!([["pin", MARK]])),
        (json!([["salary", 12]]), json!([["salary", MARK]])),
        (json!([["password", 482913]]), json!([["password", MARK]])),
        (
            json!([["user", "ivy"], ["password", 1234]]),
            json!([["user", "ivy"], ["password", MARK]]),
        ),
    ]);
}

#[test]
fn the_target_of_a_proxy_stays() {
    assert_redacted(&[
        "location / {\n    proxy_pass http://127.0.0.1:8080/api;\n}\n",
        "server {\n    proxy_pass app1;\n    proxy_pass $upstream;\n    proxy_pass db:5432;\n}\n",
        "location / {\n    proxy_pass http://ivy:«hush»@app:80;\n}\n",
        "proxy_user=ivy\nproxy_pass=«hush1»\n",
    ]);
    assert_json_stays(&[json!({"proxy_pass": "http://app:80"})]);
}
