//! Whatever the values, a request goes to its own endpoint and carries them unchanged.

use fastrand::Rng;
use footbridge_actions::Release;
use percent_encoding::percent_decode_str;
use serde_json::json;
use url::{Url, form_urlencoded};

use crate::sample::{app, hostile_text, request};

#[test]
fn values_stay_values() {
    let text = json!({"type": "string"});
    let parameters = [("p", "path"), ("q", "query"), ("h", "header"), ("c", "cookie")]
        .map(|(name, place)| json!({"name": name, "in": place, "required": true, "schema": text}));
    let body =
        json!({"content": {"application/x-www-form-urlencoded": {"schema": {"properties": {"f": text}}}}});
    let release =
        Release::new(app(json!({"/a/{p}/b": {"post": {"parameters": parameters, "requestBody": body}}})));
    let (mut rng, mut sent) = (Rng::with_seed(1), 0);
    for _ in 0..3_000 {
        let [p, q, h, c, f] = [(); 5].map(|()| hostile_text(&mut rng));
        let Ok(request) = request(&release, &json!({"p": p, "q": q, "h": h, "c": c, "f": f})) else {
            continue;
        };
        sent += 1;
        let url = Url::parse(&request.url()).unwrap();
        let decoded = |text: &str| percent_decode_str(text).decode_utf8().unwrap().into_owned();
        assert_eq!((url.host_str(), url.fragment()), (Some("api.example.com"), None));
        assert_eq!(url.path_segments().unwrap().map(decoded).collect::<Vec<_>>(), ["a", &p, "b"]);
        assert!(!p.split(['/', '\\']).any(|piece| piece == ".."), "{p}");
        assert_eq!(url.query_pairs().into_owned().collect::<Vec<_>>(), [("q".to_owned(), q)]);

        let headers: Vec<_> = request.header_lines().collect();
        assert_eq!(headers.iter().map(|(name, _)| *name).collect::<Vec<_>>(), ["Accept", "h", "Cookie"]);
        assert!(headers[1].1 == h && !h.contains(['\r', '\n', '\0']));
        assert!(!headers[2].1.contains(';') && decoded(&headers[2].1) == format!("c={c}"));
        let form = request.payload.written().unwrap().1;
        assert_eq!(
            form_urlencoded::parse(form.as_bytes()).into_owned().collect::<Vec<_>>(),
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
    assert!(request(&release, &json!({"filter": {"color": "red"}})).unwrap().url().ends_with("?color=red"));
    for key in ["owner", "_method"] {
        assert!(request(&release, &json!({"filter": {key: "x"}})).is_err(), "{key}");
    }
}
