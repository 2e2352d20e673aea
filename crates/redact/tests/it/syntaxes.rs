//! The same rules hold in every syntax.

use footbridge_redact::MARK;
use serde_json::json;

use crate::checks::{assert_json, assert_json_stays, assert_redacted, redacted};

#[test]
fn json_in_any_wrapping() {
    assert_redacted(&[
        r#"{"cvv":«"7319"»,"qty":42}"#,
        r#"{"a": "{\"b\": \"{\\\"password\\\": \\\"«hush»\\\"}\"}", "n": "caf\u00e9"}"#,
        r#"{"p\u0061ssword": "«hush»"}"#,
        r#"{'user': 'ann', 'password': '«it's»', 'ok': True}"#,
        "{user: 'ann', /* old: token=«abc1» */ vars: [{name: 'DB_PASSWORD', \
        value: '«hush»'},],}",
        r#"show({"recovery_codes": ["«a-1»", "«b-2»"]});"#,
        ")]}'\n{\"salary\": «\"{\"ann\": 5}\"», \"id\": 1}",
        "event: x\ndata: {\"name\": \"API_TOKEN\",\ndata: \"value\": \"«hush»\"}\n\n",
        "12:00 INFO saved {\"value\":\"«hush»\",\"key\":\"db.password\"} in 3ms\n\
        12:01 INFO done\n",
        r#"level=info msg="got {\"api_key\":\"«hush»\"}" took=3"#,
        r#"params: {"user"=>"ann", "password"=>"«hush»"}"#,
        "log {\"a\":\"cut\nlog {\"password\":\"«hush»\"}\n",
    ]);
}

#[test]
fn xml_in_any_shape() {
    assert_redacted(&[
        r#"<user><name>ivy</name><password type="string">«hush»</password></user>"#,
        r#"<?xml version="1.0"?><s:B xmlns:s="u"><s:ApiKey><![CDATA[«a<b»]]></s:ApiKey></s:B>"#,
        r#"<user name='ivy' password='«a b&amp;c»' salary="«5»"/>"#,
        r#"<add value="«hush»" key="DbPassword"/><add key="Port" value="80"/>"#,
        r#"<p><entry key="db.password">«hush»</entry><entry key="db.user">ivy</entry></p>"#,
        "<property>\n  <value>«hush»</value>\n  <name>fs.secret.key</name>\n</property>",
        "<dict><key>User</key><string>ivy</string><key>Password</key><string>\
        «hush»</string></dict>",
        "<args><arg>--token</arg><arg>«hush»</arg><arg>--port</arg><arg>80</arg></args>",
        "<recovery_codes><code>«a-1»</code><code>«b-2»</code></recovery_codes>",
        "<a><config>{&quot;password&quot;:&quot;«hush»&quot;}</config><!-- \
        token=«abc1» --></a>",
        "<table><tr><th>user</th><th>password</th></tr><tr><td>ivy</td><td>\
        «hush»</td></tr></table>",
        r#"<form><input type=hidden name=csrf_token value="«hush»"><br><p>Hello</form>"#,
        "12:00 sent <login><pin>«1234»</pin></login> ok",
        "<u><密码>«hush»</密码></u>",
    ]);
}

#[test]
fn yaml_whole_or_broken() {
    assert_redacted(&[
        "vault:\n  passphrase: «hush horse battery»\n  port: 8200\n",
        "a: é\npassword: |\n«  one\n  two»\nport: 1\n---\ntoken: '«it''s»' # old\n",
        "env:\n- name: DB_PASSWORD\n  value: \"«hush»\"\n- name: PORT\n  value: \"80\"\n",
        "data:\n  user: «YW5u»\n  tls.crt: «aHVzaA==»\nkind: Secret\nmetadata:\n  name: db\n",
        "- name: db.password\n  value: «hush»\n",
        "a: 1\npassword: «hush, hush;»\ntoken: «{hush}»\n",
        "first: &pw «hush»\npassword: *pw\n",
        "a: 1\n# password: «hush»\nb: 2\n",
        "a: 1\npassword: «!hush»\n",
        "a: 1\npassword: «*hush»\n",
        "a: 1\nfile: |\n  PORT=80\n  DB_PASSWORD=«a b»\nargs: [--token, «hush»]\n",
        "a: 1\nsalary:\n  «base: 5\n  bonus: 6»\nb: 2\n",
        "{{ if .x }}\nenv:\n  - name: DB_PASSWORD\n    value: «hush»\n  - \
        name: PORT\n    value: 80\n",
        "Try this:\n```yaml\nkind: Secret\nstringData:\n  url: «hush»\n```\n",
        "@broken\nargs:\n  - --password\n  - «hush»\ncodes: 1\nprivate_key: |\n«  a\n  b»\n\
        c: 1\n",
    ]);
}

#[test]
fn tables_with_any_separator() {
    assert_redacted(&[
        "id,api_key,name\n1,«hush»,ivy\n2,,bob\n",
        "id;Password;name\r\n1;\"«a;\"\"b\nc»\";ivy\r\n2;«x»;bob",
        "id\tsalary\tname\n1\t«5»\tivy\n",
        "name,value,note\nDB_PASSWORD,«hush»,x\nPORT,80,y\n",
        "DB_PASSWORD,«hush-1»\nPORT,80\n",
        "id,config\n1,\"{\"\"token\"\":\"\"«hush»\"\"}\"\n",
        "Users\n\n| user | password |\n|---|---|\n| ivy | «hush» |\n\nThat is all.\n",
        "sep=;\nuser.name;user.salary\nivy;«5»\n",
    ]);
}

#[test]
fn settings_forms_and_commands() {
    assert_redacted(&[
        "PORT=8080\nADMIN_PASSWORD=«ab;hush&hush=1»\n",
        "export SMTP_PASS=«hush(77x y»\r\nPORT=1\r\n",
        "PORT=8080\nMAILER_KEY=«hush4f9a1c77d2e84b06a3»\nSORT_KEY=created_at\nPWD=/home/ivy\n",
        "DB_PASSWORD=\"«a\nb»\"\nPORT=1",
        "[db]\nuser = ivy\npassword = «correct horse»\nmailer_key = «hush4f9a1c77d2e84b06a3»\n",
        "[[vars]]\nname = \"API_TOKEN\"\nvalue = '''«a\nb»'''\n[[vars]]\nname = \"PORT\"\n\
        value = 80\n",
        "db.password=«one\\\n  two»\ndb.user=ivy\n",
        "user=ivy&password=«a%26b»&mode=fast",
        "password=«hush»&user=ivy",
        "user%5Bsalary%5D=«5»&name=API_TOKEN&value=«hush»",
        "payload=%7B%22password%22%3A+%22«hush»%22%7D&x=1",
        "https://svc.example/sse?access_token=«hush1»&mode=fast",
        "Server=db;User Id=ivy;Password=«a b;(c»;Encrypt=true",
        "12:00 login user=ivy password=«ab;c(d» took=3",
        "User(name=ivy, password=«hush»)",
        "mysql --user ivy --password «hush» --port 1",
        "curl -H \"Authorization: «Bearer x1»\" -u ivy:«hush» https://example.com",
        "GET / HTTP/1.1\nCookie: «a=b; c=d»\nAuthorization: «Token abc»\nHost: x\n",
        "User: ivy\nAPI Key: «hush123»\n",
        "run \\\n  --token \\\n  «hush1»",
        "db.password=«hush(»\nport=1",
        "port 6379\nrequirepass «hush1»\n",
        "The wifi password: «correct horse battery»",
        "const password: string = \"«hush»\";\nos.environ['API_TOKEN'] = '«hush»'\n",
        "postgres://ivy:«p@ss»@db/main",
        "post to https://hooks.chat.example/services/T0AA/B0BB/«hushXyZ123456789012345678» today",
        "https://chat.example/api/webhooks/123456789012345678/«hushXyZ123456789012345678»",
    ]);
}

#[test]
fn a_flaw_in_json_does_not_part_a_name_from_its_value() {
    assert_redacted(&[
        r#"{"name":"DB_PASSWORD","at":new Date(1),"id":ObjectId("a"),"value":"«hush»"}"#,
        "{vars:[{name:DB_PASSWORD,value:«hush»},{name:PORT,value:80}]}",
        r#"{"name":"DB_PASSWORD","note":"a 5" disk","value":"«hush»"}"#,
        r#"{"password":"«a" hush»","port":1}"#,
    ]);
}

#[test]
fn a_password_with_no_sign_before_it() {
    assert_redacted(&[
        "define( 'DB_USER', 'ivy' );\ndefine( 'DB_PASSWORD', '«a hush;)»' );\n",
        "os.environ.setdefault('SECRET_KEY', '«hush»')",
        r#"a:2:{s:4:"user";s:3:"ivy";s:8:"password";s:4:"«hush»";}"#,
        "CREATE USER ivy WITH PASSWORD '«it''s»';",
        "CREATE USER ivy IDENTIFIED BY '«hush»';",
        "mysql -u root -p«hush» shop",
        "sshpass -p «hush» ssh -p 22 host",
        "docker login -u ivy -p «hush» registry",
        "Hello Ivy, your password is «hush123».",
        "ivy:«hush»@tcp(db:3306)/shop",
        "jdbc:oracle:thin:ivy/«hush»@db:1521/shop",
        "postgres://ivy:«a/hush»@db/shop",
        "docker run mysql -p 3306:3306 && mkdir -p a",
        "The password is wrong. See http://host:8080/users/@ivy",
        "form.only('api_key', 'user_name')",
    ]);
}

#[test]
fn a_password_goes_whole_under_a_short_name() {
    assert_redacted(&[
        "Driver={x};Uid=ivy;Pwd=«{a;b=hush}»;Port=1",
        "Array\n(\n    [user] => ivy\n    [password] => «a hush»\n)",
        "rootpw=«hush»\nDBPASS=«hush»\nmailserver_pass=«hush»\nbypass=on\n",
    ]);
}

#[test]
fn a_text_that_was_cut_off() {
    assert_redacted(&[
        r#"[{"id":1},{"name":"DB_PASSWORD","value":"«hu»"#,
        "<users><user><name>ivy</name><password>«hu sh»",
        "<p><name>api_key</name><value>«hush»</val",
        r#"<a><b name="password" value="«hu»"#,
        "env:\n- name: DB_PASSWORD\n  value: \"«hu»",
        "id,password\n1,«a»\n2,\"«hu»",
    ]);
}

#[test]
fn programs_and_prose_that_mention_secrets_stay() {
    assert_redacted(&[
        "def login(user, password=None, token: str = None):\n    self.password = password\n    \
        token = request.headers.get(\"X-Token\")\n    return \
        connect(user=user, password=password)\n",
        "class User:\n    password: str\n    token: Optional[str] = None\n",
        "password = input(\"Password: \")\nprint(\"token=\" + token)\n\
        if password == other:\n    pass\n",
        "const user = { password: req.body.password, token };\n\
        interface U {\n  password: string;\n}\n",
        "pub struct Login<'a> {\n    password: &'a str,\n    secret: Vec<Token>,\n}\n\
        let token = next()?;\n",
        "let token = if open { first } else { second };\npub tokens: Cache<u8>,\n",
        "//! Prompts, Value\nfn a(b, c, d) {}\nlet e = f(token, g);\n",
        "Inputs\n\n| Name | Type |\n|---|---|\n| password | string |\n| token | The one to use |\n",
        "from auth import (\n    user, password,\n    host, port,\n)\n",
        "steps:\n- with:\n    token: ${{ secrets.TOKEN }}\n    password: ${DB_PASSWORD}\n\
        id-token: write\n",
        "Password: must be 8 characters long\nUser: ivy\n",
        "Invalid token: the signature has expired",
        "Hello Ann, reset your password\nThanks, Bob\n",
        "Send Authorization: Bearer <token> and use --password to set it.\n\
        usage: x <password> <host>",
        "https://news.example/sk-hynix-reports-record-profit-in-third-quarter-2024",
        "https://api.example.com/webhooks/550e8400-e29b-41d4-a716-446655440000",
        "arn:aws:secretsmanager:eu:1:secret:db-Ab12 needs token:read",
        "name,salt,fat\nsoup,1.2,3\n",
        "kind: ConfigMap\ndata:\n  colour: red\n",
        "<usage><tokens>512</tokens><NextToken>abc</NextToken></usage>",
    ]);
}

#[test]
fn a_record_or_a_list_can_name_its_secret() {
    let key = "hush4f9a1c77d2e84b06a3";
    assert_json(&[
        (
            json!({"args": ["--api-key", "x", "--port", "9"]}),
            json!({"args": ["--api-key", MARK, "--port", "9"]}),
        ),
        (
            json!({"h": [["a", "b"], ["X-Api-Key", "x"]]}),
            json!({"h": [["a", "b"], ["X-Api-Key", MARK]]}),
        ),
        (
            json!({"v": [["user", "password"], ["a", "x"]]}),
            json!({"v": [["user", "password"], ["a", MARK]]}),
        ),
        (
            json!({"name1": "X-Api-Key", "value1": "x"}),
            json!({"name1": "X-Api-Key"}),
        ),
        (
            json!({"cookies": [{"name": "a", "value": "x"}]}),
            json!({"cookies": [{"name": "a"}]}),
        ),
        (
            json!({"field": "salary", "newValue": 5}),
            json!({"field": "salary"}),
        ),
        (
            json!({"path": "/db/password", "value": "x"}),
            json!({"path": "/db/password"}),
        ),
        (
            json!({"name": "MAILER_KEY", "value": key}),
            json!({"name": "MAILER_KEY"}),
        ),
        (
            json!({"env": {"mailer_key": key}, "row_key": key}),
            json!({"env": {}, "row_key": key}),
        ),
        (
            json!({"type": "Opaque", "data": {"user": "YQ=="}}),
            json!({"type": "Opaque", "data": {}}),
        ),
        (
            json!({
                "kind": "SecretList",
                "items": [{"metadata": {"name": "a"}, "data": {"b": "YQ=="}}],
            }),
            json!({"kind": "SecretList", "items": [{"metadata": {"name": "a"}, "data": {}}]}),
        ),
        (
            json!({"id": 1, "webhook": format!("https://a.example/in/{key}")}),
            json!({"id": 1}),
        ),
        (
            json!({"columns": ["name", "value"], "rows": [["DB_PASSWORD", "x"], ["PORT", "1"]]}),
            json!({"columns": ["name", "value"], "rows": [[ "DB_PASSWORD", MARK], ["PORT", "1"]]}),
        ),
    ]);
}

#[test]
fn ordinary_data_stays() {
    let answers = [
        json!({"ingredients": ["salt", "black pepper"]}),
        json!({"pairs": [["salt", "pepper"], ["oil", "vinegar"]]}),
        json!({"topics": ["password", "account recovery"]}),
        json!({"tags": ["api-key", "x509v3"], "a": ["token", "2fa"]}),
        json!({"name": "Forgot password", "text": "Help", "unit": "token", "salt": 1.5}),
        json!({"unit": "token", "value": 5}),
        json!({"salt": "1/2 tsp, to taste", "cookie": "Chocolate chip"}),
        json!({"cookies": [{"flavour": "nut"}], "tokens": [{"text": "cat", "pos": "NOUN"}]}),
        json!({"args": ["--no-password", "db", "--token", "--verbose"]}),
        json!({"PUBLIC_KEY": "hush4f9a1c77d2e84b06a3", "S3_KEY": "reports/2024/summary-final.pdf"}),
    ];
    assert_json_stays(&answers);
}

#[test]
fn a_secret_nested_past_the_bound_is_removed_with_its_text() {
    let mut answer = json!({"password": "hush"});
    for _ in 0..12 {
        answer = json!({"inner": answer.to_string()});
    }
    assert!(!redacted(&answer.to_string()).contains("hush"));
}
