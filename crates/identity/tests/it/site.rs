use footbridge_identity::{ForeignRequest, Site};
use http::{HeaderMap, Uri, header};

fn admit(host: &str, origin: Option<&str>) -> Result<(), ForeignRequest> {
    let site = Site {
        listening: "127.0.0.1:8080".parse().unwrap(),
        public_url: Some("https://bridge.test".parse().unwrap()),
    };
    let mut headers = HeaderMap::new();
    headers.insert(header::HOST, host.parse().unwrap());
    if let Some(origin) = origin {
        headers.insert(header::ORIGIN, origin.parse().unwrap());
    }
    site.admit(&Uri::from_static("/"), &headers)
}

#[test]
fn a_site_answers_only_to_its_own_names() {
    assert_eq!(admit("localhost:8080", None), Ok(()));
    assert_eq!(admit("bridge.test", None), Ok(()));
    assert_eq!(admit("other.test", None), Err(ForeignRequest::Host));
}

#[test]
fn a_site_accepts_only_its_own_pages_as_the_origin() {
    for origin in ["http://127.0.0.1:8080", "https://bridge.test"] {
        assert_eq!(admit("localhost:8080", Some(origin)), Ok(()), "{origin}");
    }
    for origin in ["http://localhost:9090", "https://other.test", "null"] {
        let outcome = admit("localhost:8080", Some(origin));
        assert_eq!(outcome, Err(ForeignRequest::Origin), "{origin}");
    }
}
