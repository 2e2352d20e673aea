//! Secrets that only the layout of lines ties to their names.

use crate::checks::assert_redacted;

#[test]
fn a_diff_is_read_as_the_files_that_it_shows() {
    assert_redacted(&[
        "+secrets:\n+  stripe: «SEKy2abc»",
        "--- a/c.yml\n+++ b/c.yml\n@@ -1,3 +1,3 @@\n secrets:\n-  a: «old»\n\
        +  a: «new»\n b: 1\n",
        "@@ -5,2 +5,3 @@ secrets:\n   a: «hush»\n+  b: «hush»\n",
        "@@ -5 +5 @@ DB_PASSWORD=«hush»\n-PORT=1\n\\ No newline at end of file\n+PORT=2\n",
        "@@ -0,0 +1,3 @@\n+id,password\n+1,«hush»\n+2,«hush»\n",
        "@@ -0,0 +1,4 @@\n+password: |\n+  «one»\n+  «two»\n+port: 1\n",
        "@@ -1,2 +1,2 @@\n - name: DB_PASSWORD\n-  value: «old»\n+  value: «new»\n",
        "Set token=«hush1»\n\n@@ -1 +1 @@\n+secrets:\ndiff --git a b\n@@ -1 +1 @@\n+  port: 1\n",
        "Please apply:\n+secrets:\n+  stripe: «SEKy2abc»\nThanks\n",
        "@@ -1,2 +1,2 @@ def f():\n-    token = a\n+    token = b\n     if token: use(token)\n",
    ]);
}

#[test]
fn a_log_is_read_without_its_prefixes() {
    assert_redacted(&[
        "2024-01-01 12:00:00,123 INFO secrets:\n2024-01-01 12:00:00,456 INFO   stripe: «hush»\n",
        "12:00:01 - app - INFO - secrets:\n12:00:02 - app - INFO -   stripe: «hush»\n",
        "Jan  2 07:58:47 box app[12]: secrets:\nJan  2 07:58:48 box app[12]:   stripe: «hush»\n",
        "[deploy] - name: DB_PASSWORD\n[deploy]   value: «hush»\n[deploy] done\n",
        "remote: id,password\nremote: 1,«hush»\n",
        "     9\tsecrets:\n    10\t  stripe: «hush»\n",
        "12:00:01 +secrets:\n12:00:02 +  stripe: «hush»\n",
        "12:00:01 INFO started\n12:00:02 WARN token: expired for the user\n",
    ]);
}

#[test]
fn a_part_of_a_form_goes_by_the_name_in_its_header() {
    let part = |name: &str, content: &str| {
        format!("--b1\r\nContent-Disposition: form-data; name={name}\r\n\r\n{content}\r\n")
    };
    let file = "\"f\"; filename=\"a.yml\"\r\nContent-Type: text/plain";
    let parts = [
        part("\"user\"", "ivy"),
        part("\"token\"", ""),
        part("\"password\"", "«a hush\r\n--more»"),
        part("\"user[salary]\"", "«5»"),
        part(file, "secrets:\n  stripe: «hush»"),
    ];
    assert_redacted(&[
        &(parts.concat() + "--b1--\r\n"),
        "Content-Disposition: form-data; name=pin\n\n«12»",
    ]);
}

#[test]
fn a_cell_goes_by_the_heading_above_it() {
    assert_redacted(&[
        "   id user  password\n0   1  ivy  «hunter22»\n1   2  bob         «x»\n\n[2 rows]",
        "  user password\n0  ivy     «hush»\n1  bob      NaN\n",
        "        name     password  age\n0  Ivy Green  «a long hush»   31\n",
        "    user  salary\nid              \n7    ivy    «5000»\n",
        "$ get\nNAME   API KEY    AGE\nweb    «hush1234»   5d\ndb     <none>     2d\n",
        "NAME   NOTE   TOKEN\nweb           «hush»\na-longer-name   b   «hush»\n",
        "TOKEN      TTL   USE\n«hush4f9a»   23h   join\n",
        "Key         Value\n---         -----\npassword    «hush»\nuser        ivy\n",
        "PORT          80\nDB_PASSWORD   «hush1»\n",
    ]);
}

#[test]
fn aligned_text_with_no_secret_column_stays() {
    assert_redacted(&[
        "NAME          TYPE     DATA\ndb-password   Opaque   one\nweb           Opaque   two\n",
        "NAME      SECRETS   AGE\ndefault   1         5d\n",
        "  token  count\n0   the    120\n1   cat      4\n",
        "Commands:\n  token   Manage tokens\n  user    Manage users\n",
        "Commands:\n  login    Show token\n  logout   Drop session\n",
        "Refused  It did not take the\n         password given\nMissing  The AUTH one failed\n",
        "token  string  required\nname   string  optional\n",
    ]);
}

#[test]
fn a_directive_names_its_value() {
    assert_redacted(&[
        "proxy_set_header Host $host;\nproxy_set_header Authorization \"«Basic aHVzaA==»\";\n",
        "proxy_set_header Authorization «hush»;",
        "location / { add_header A b; proxy_set_header X-Api-Key «hush»; }",
        "fastcgi_param DB_PASSWORD «hush»;\nset $api_key '«hush»';\n",
        "RequestHeader set Authorization \"«Bearer hush»\"\nSetEnv API_TOKEN «hush1»\n",
        "http-request set-header Authorization «Bearer\\ hush»\n",
        "#define WIFI_PASSWORD \"«hush»\"\n",
        "proxy_set_header Authorization $http_authorization;\nproxy_hide_header Cookie;\n",
        "proxy_set_header Authorization \"Bearer $token\";\nproxy_set_header Cookie \"\";\n",
        "Set API_KEY first\nset password again\n",
    ]);
}
