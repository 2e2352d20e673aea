//! Whatever the values, a request goes to its own endpoint and carries them unchanged.

use fastrand::Rng;
use footbridge_engine::Release;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use crate::sample::{app, hostile_text, request};

#[test]
fn values_stay_values() {
    let text = json!({"type": "string"});
    let parameters = [
        ("p", "path"),
        ("q", "query"),
        ("h", "header"),
        ("c", "cookie"),
    ]
    .map(|(name, place)| json!({"name": name, "in": place, "required": true, "schema": text}));
    let body = json!({
        "content": {"application/x-www-form-urlencoded": {"schema": {"properties": {"f": text}}}},
    });
    let release = Release::new(app(
        json!({"/a/{p}/b": {"post": {"parameters": parameters, "requestBody": body}}}),
    ));
    let (mut rng, mut sent) = (Rng::with_seed(1), 0);
    for _ in 0..3_000 {
        let [p, q, h, c, f] = [(); 5].map(|()| hostile_text(&mut rng));
        let Ok(request) = request(&release, &json!({"p": p, "q": q, "h": h, "c": c, "f": f}))
        else {
            continue;
        };
        sent += 1;
        let url = Url::parse(&request.url()).unwrap();
        let decoded = |text: &str| percent_decode_str(text).decode_utf8().unwrap().into_owned();
        assert_eq!(
            (url.host_str(), url.fragment()),
            (Some("api.example.com"), None)
        );
        assert_eq!(
            url.path_segments()
                .unwrap()
                .map(decoded)
                .collect::<Vec<_>>(),
            ["a", &p, "b"]
        );
        assert!(!p.split(['/', '\\']).any(|piece| piece == ".."), "{p}");
        assert_eq!(
            url.query_pairs().into_owned().collect::<Vec<_>>(),
            [("q".to_owned(), q)]
        );

        let headers: Vec<_> = request.header_lines().collect();
        assert_eq!(
            headers.iter().map(|(name, _)| *name).collect::<Vec<_>>(),
            ["Accept", "h", "Cookie"]
        );
        assert!(headers[1].1 == h && !h.contains(['\r', '\n', '\0']));
        assert!(!headers[2].1.contains(';') && decoded(&headers[2].1) == format!("c={c}"));
        let form = request.payload.written().unwrap().text().into_owned();
        assert_eq!(
            form_urlencoded::parse(form.as_bytes())
                .into_owned()
                .collect::<Vec<_>>(),
            [("f".to_owned(), f)]
        );
    }
    assert!(sent > 1_000, "only {sent} calls were sent");
}

#[test]
fn an_exploded_object_cannot_set_another_input_or_the_method() {
    let parameters = json!([
        {"name": "filter", "in": "query", "schema": {"type": "object"}},
        {"name": "owner", "in": "query", "schema": {"enum": ["me"]}},
    ]);
    let release = Release::new(app(json!({"/notes": {"get": {"parameters": parameters}}})));
    assert!(
        request(&release, &json!({"filter": {"color": "red"}}))
            .unwrap()
            .url()
            .ends_with("?color=red")
    );
    for key in ["owner", "_method"] {
        assert!(
            request(&release, &json!({"filter": {key: "x"}})).is_err(),
            "{key}"
        );
    }
}

/// The address of a call to the first operation, from its path on, or the refusal.
fn address(paths: &Value, arguments: Value) -> Result<String, String> {
    let sent = request(&Release::new(app(paths.clone())), &arguments)
        .map_err(|refusal| refusal.message)?;
    Ok(sent.url().replace("https://api.example.com", ""))
}

fn parameter(name: &str, place: &str, required: bool, schema: Value) -> Value {
    json!({"name": name, "in": place, "required": required, "schema": schema})
}

fn described(name: &str, place: &str, description: &str) -> Value {
    json!({"name": name, "in": place, "description": description, "schema": {"type": "string"}})
}

fn demanded(paths: &Value) -> Value {
    let tool = Release::new(app(paths.clone())).compiled(0).unwrap().tool();
    tool.input_schema
        .get("required")
        .cloned()
        .unwrap_or_default()
}

#[test]
fn a_required_input_falls_back_on_its_default_or_only_choice() {
    let paths = json!({"/users/{user}/tides": {"get": {"parameters": [
        parameter("user", "path", true, json!({"type": "string", "default": "me"})),
        parameter("days", "query", true, json!({"type": "integer", "default": "7"})),
        parameter("format", "query", true, json!({"enum": ["json"]})),
        parameter("limit", "query", false, json!({"type": "integer", "default": 20})),
        parameter("sort", "query", false, json!({"enum": ["height"]})),
    ]}}});
    assert_eq!(
        address(&paths, json!({})).unwrap(),
        "/users/me/tides?days=7&format=json"
    );
    let given = json!({"user": "ann", "days": 2, "format": null});
    assert_eq!(
        address(&paths, given).unwrap(),
        "/users/ann/tides?days=2&format=json"
    );
    assert_eq!(demanded(&paths), Value::Null);
}

#[test]
fn a_default_that_is_no_real_value_is_not_sent() {
    for schema in [
        json!({"enum": ["a", "b"], "default": "c"}),
        json!({"type": "string", "default": ""}),
        json!({"type": "string", "default": "<your port>"}),
    ] {
        let paths =
            json!({"/tides": {"get": {"parameters": [parameter("port", "query", true, schema)]}}});
        assert!(
            address(&paths, json!({}))
                .unwrap_err()
                .contains("port is required"),
            "{paths}"
        );
    }
}

#[test]
fn a_default_neither_chooses_nor_overwrites_the_record_of_a_change() {
    let id = parameter(
        "id",
        "path",
        true,
        json!({"type": "string", "default": "primary"}),
    );
    assert_eq!(
        demanded(&json!({"/calendars/{id}": {"delete": {"parameters": [id]}}})),
        json!(["id"])
    );

    let properties = json!({"kind": {"const": "note"}, "public": {"default": true}, "title": {}});
    let schema = json!({"required": ["kind", "public"], "properties": properties});
    let with_body = |method: &str, required: bool| {
        let body =
            json!({"required": required, "content": {"application/json": {"schema": schema}}});
        json!({"/notes": {method: {"requestBody": body}}})
    };
    let sent = |paths, arguments| {
        request(&Release::new(app(paths)), &arguments)
            .unwrap()
            .payload
            .written()
            .map(|body| body.text().into_owned())
    };
    assert_eq!(demanded(&with_body("put", true)), json!(["public"]));
    assert_eq!(
        sent(with_body("post", true), json!({})).unwrap(),
        r#"{"kind":"note","public":true}"#
    );
    assert_eq!(sent(with_body("post", false), json!({})), None);
    let filled = sent(with_body("post", false), json!({"public": false}));
    assert_eq!(filled.unwrap(), r#"{"public":false,"kind":"note"}"#);
}

#[test]
fn the_apis_version_is_sent_and_a_records_is_not() {
    let with_default =
        |name, place, value| parameter(name, place, false, json!({"default": value}));
    let paths = json!({"/shelves": {"get": {"parameters": [
        with_default("X-Shelf-Api-Version", "header", "3"),
        with_default("If-Version", "header", "1"),
        with_default("X-Conversion", "header", "none"),
        with_default("api-version", "query", "7.1"),
        with_default("v", "query", "2031-04-01"),
        with_default("version", "query", "latest"),
    ]}}});
    let sent = request(&Release::new(app(paths)), &json!({})).unwrap();
    assert!(
        sent.url()
            .ends_with("/shelves?api-version=7.1&v=2031-04-01")
    );
    let headers: Vec<_> = sent
        .header_lines()
        .skip(1)
        .map(|(name, value)| format!("{name}: {value}"))
        .collect();
    assert_eq!(headers, ["X-Shelf-Api-Version: 3"]);
}

#[test]
fn a_blank_is_not_given_where_the_input_admits_none() {
    let with = |method: &str, required, schema: &Value| {
        json!({
            "/lamps": {method: {"parameters": [parameter("x", "query", required, schema.clone())]}},
        })
    };
    let blank = || json!({"x": ""});
    for schema in [
        json!({"enum": ["lit", "dark"]}),
        json!({"type": "integer"}),
        json!({"type": "boolean"}),
        json!({"type": "array"}),
        json!({"type": "string", "minLength": 1}),
        json!({"type": "string", "pattern": "^[a-z]+$"}),
        json!({"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]}),
    ] {
        assert_eq!(
            address(&with("get", false, &schema), blank()).unwrap(),
            "/lamps",
            "{schema}"
        );
        assert!(
            address(&with("get", true, &schema), blank()).is_err(),
            "{schema}"
        );
        assert!(
            address(&with("delete", false, &schema), blank()).is_err(),
            "{schema}"
        );
    }
    for schema in [json!({"type": "string"}), json!({"enum": ["", "lit"]})] {
        assert_eq!(
            address(&with("get", false, &schema), blank()).unwrap(),
            "/lamps?x=",
            "{schema}"
        );
    }
}

#[test]
fn a_value_that_the_docs_say_to_encode_is_encoded_once() {
    let sent = |description, value: &str| {
        let parameters = [
            described("id", "path", description),
            described("q", "query", description),
        ];
        address(
            &json!({"/p/{id}": {"get": {"parameters": parameters}}}),
            json!({"id": value, "q": value}),
        )
    };
    for description in [
        "The id or URL-encoded path",
        "Must be percent encoded.",
        "urlencoded",
        "Write / as `%2F`",
    ] {
        for value in ["a/é", "a%2F%C3%A9", "a%2fé"] {
            assert_eq!(
                sent(description, value).unwrap(),
                "/p/a%2F%C3%A9?q=a%2F%C3%A9",
                "{description}"
            );
        }
        assert_eq!(sent(description, "50%").unwrap(), "/p/50%25?q=50%25");
        assert!(sent(description, "%2e%2e").is_err() && sent(description, "a%2F..%2Fb").is_err());
    }
    for description in [
        "A name",
        "Must not be URL-encoded",
        "base64url-encoded",
        "Double URL-encode it",
    ] {
        assert_eq!(
            sent(description, "a%2Fb").unwrap(),
            "/p/a%252Fb?q=a%252Fb",
            "{description}"
        );
    }
}

#[test]
fn slashes_that_a_pattern_demands_are_kept() {
    let sent = |pattern: &str, value: &str| {
        let name = parameter(
            "name",
            "path",
            true,
            json!({"type": "string", "pattern": pattern}),
        );
        let paths =
            json!({"/v1/{name}": {"get": {"parameters": [name]}}, "/v1/{name}/keys": {"get": {}}});
        address(&paths, json!({"name": value}))
    };
    assert_eq!(
        sent(r"^farms\/[^/]+$", "farms/a b?").unwrap(),
        "/v1/farms/a%20b%3F"
    );
    assert_eq!(
        sent("^/(farms|barns)/.+", "/farms/a/b").unwrap(),
        "/v1/farms/a/b"
    );
    for only_allows in ["^.+$", "^[a-z/]+$", "^[^/]+(/[^/]+)?$"] {
        assert_eq!(
            sent(only_allows, "a/b").unwrap(),
            "/v1/a%2Fb",
            "{only_allows}"
        );
    }
    assert_eq!(
        sent("^https://.+", "https://a").unwrap(),
        "/v1/https%3A%2F%2Fa"
    );
    for value in [
        "farms/..",
        "farms/../../admin",
        "farms/keys",
        "farms/a/b/keys",
    ] {
        assert!(sent("^farms/.+$", value).is_err(), "{value}");
    }
}

#[test]
fn an_empty_file_path_reads_the_top_folder_and_nothing_else() {
    let endpoint = |method: &str, name, description| {
        json!({
            method: {"parameters": [described(name, "path", description)]},
        })
    };
    let file = |method| endpoint(method, "path", "file path");
    let contents =
        json!({"/contents/{path}": file("get"), "/contents/{path}/checkpoints": file("get")});
    assert_eq!(
        address(&contents, json!({"path": ""})).unwrap(),
        "/contents/"
    );
    assert_eq!(
        address(&contents, json!({"path": "/"})).unwrap(),
        "/contents/"
    );
    assert_eq!(
        address(&contents, json!({"path": "a/b.txt"})).unwrap(),
        "/contents/a%2Fb.txt"
    );
    for paths in [
        json!({"/contents/{path}": file("delete")}),
        json!({"/contents/{path}/checkpoints": file("get")}),
        json!({"/contents/{path}": file("get"), "/contents": {"get": {}}}),
        json!({"/contents/{path}": file("get"), "/contents/": {"get": {}}}),
        json!({"/projects/{path}": endpoint("get", "path", "The project's path")}),
        json!({"/files/{path}": endpoint("get", "path", "The file's ID or path")}),
    ] {
        assert!(address(&paths, json!({"path": ""})).is_err(), "{paths}");
    }
    assert!(
        address(
            &json!({"/files/{id}": endpoint("get", "id", "A file")}),
            json!({"id": ""})
        )
        .is_err()
    );
}
