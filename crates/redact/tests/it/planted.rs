//! A secret is planted in a generated record, which is written in each syntax.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::checks::redacted;

const SECRET_NAMES: [&str; 7] = [
    "password",
    "DB_PASSWORD",
    "apiKey",
    "client_secret",
    "access-token",
    "passphrase",
    "salary",
];
const OTHER_NAMES: [&str; 6] = [
    "city",
    "token_type",
    "sort_key",
    "passenger",
    "colour",
    "owner",
];
/// What has a meaning in some syntax. It stands between the parts that the test looks for.
const SIGNS: [&str; 18] = [
    ";", "&", "(", ")", " ", ",", "\"", "'", "<", ">", "|", ":", "\\", "é", "{", "[", "%", "#",
];

/// What stands before a text, and before each of its lines.
const MARGINS: [(&str, &str); 6] = [
    ("", "+"),
    ("--- a/x\n+++ b/x\n@@ -1,9 +0,0 @@\n", "-"),
    ("@@ -1,9 +1,9 @@\n", " "),
    ("", "2024-01-01T12:00:00.123Z "),
    ("", "web-1  | "),
    ("", "> "),
];

type Record = Vec<(&'static str, String)>;
type Writer = fn(&Record) -> String;

fn record(rng: &mut Rng) -> Record {
    let mut names = OTHER_NAMES;
    rng.shuffle(&mut names);
    let count = rng.usize(1..=names.len());
    let mut record: Record = (0..count)
        .map(|at| (names[at], format!("kept{at}x")))
        .collect();
    let mut secret = format!("hush{}", rng.u8(..));
    for _ in 0..rng.usize(..3) {
        secret += &format!("{}hush", rng.choice(SIGNS).unwrap());
    }
    record.insert(
        rng.usize(..=count),
        (rng.choice(SECRET_NAMES).unwrap(), secret),
    );
    record
}

fn each(record: &Record, between: &str, write: impl Fn(&str, &str) -> String) -> String {
    record
        .iter()
        .map(|(name, value)| write(name, value))
        .collect::<Vec<_>>()
        .join(between)
}

fn quoted(text: &str) -> String {
    json!(text).to_string()
}

fn object(record: &Record) -> String {
    format!(
        "{{{}}}",
        each(record, ",", |name, value| format!(
            "{}:{}",
            quoted(name),
            quoted(value)
        ))
    )
}

fn pairs(record: &Record) -> String {
    format!(
        "[{}]",
        each(record, ",", |name, value| {
            json!({"name": name, "value": value}).to_string()
        })
    )
}

fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(text).into_owned()
}

fn table(rows: &[Vec<&str>], separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn columns(record: &Record, separator: u8) -> String {
    let names = record.iter().map(|(name, _)| *name).collect();
    table(
        &[
            names,
            record.iter().map(|(_, value)| value.as_str()).collect(),
        ],
        separator,
    )
}

const WRITERS: [Writer; 23] = [
    object,
    pairs,
    |record| format!(")]}}'\n{}", object(record)),
    |record| format!("callback({});", pairs(record)),
    |record| {
        format!(
            "{{{},}}",
            each(record, ", ", |name, value| format!(
                "'{name}': {}",
                quoted(value)
            ))
        )
    },
    |record| {
        format!(
            "event: row\ndata: {}\n\ndata: {}\n\n",
            object(record),
            pairs(record)
        )
    },
    |record| format!("{}\n{}\n", object(record), object(record)),
    |record| format!("2024-01-01 12:00:00 INFO saved {} in 3 ms\n", pairs(record)),
    |record| {
        format!(
            "[{}]",
            each(record, ",", |name, value| format!(
                "\"--{name}\",{}",
                quoted(value)
            ))
        )
    },
    |record| {
        format!(
            "<r>{}</r>",
            each(record, "\n", |name, value| format!(
                "<n:{name} type=\"s\">{}</n:{name}>",
                escaped(value)
            ))
        )
    },
    |record| {
        format!(
            "<r>{}</r>",
            each(record, "", |name, value| format!(
                "<{name}><![CDATA[{value}]]></{name}>"
            ))
        )
    },
    |record| {
        format!(
            "<r {}/>",
            each(record, " ", |name, value| format!(
                "{name}=\"{}\"",
                escaped(value)
            ))
        )
    },
    |record| {
        format!(
            "<r>{}</r>",
            each(record, "", |name, value| format!(
                "<p name=\"{name}\">{}</p>",
                escaped(value)
            ))
        )
    },
    |record| {
        format!(
            "<dict>{}</dict>",
            each(record, "", |name, value| format!(
                "<key>{name}</key><string>{}</string>",
                escaped(value)
            ))
        )
    },
    |record| each(record, "\n", |name, value| format!("{name}: {value}")),
    |record| {
        each(record, "\n---\n", |name, value| {
            format!("top:\n  {name}: >-\n    {value}")
        })
    },
    |record| {
        each(record, "\n", |name, value| {
            format!("- name: {name}\n  value: {}", quoted(value))
        })
    },
    |record| columns(record, b','),
    |record| columns(record, b';'),
    |record| columns(record, b'\t'),
    |record| {
        url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(record)
            .finish()
    },
    |record| each(record, "\n", |name, value| format!("{name}={value}")),
    |record| {
        format!(
            "[main]\n{}\n",
            each(record, "\n", |name, value| format!(
                "{name} = {}",
                quoted(value)
            ))
        )
    },
];

fn in_string(text: &str) -> String {
    json!({"content": text}).to_string()
}

#[test]
fn a_planted_secret_goes_and_its_neighbours_stay() {
    let mut rng = Rng::with_seed(14);
    for _ in 0..120 {
        let record = record(&mut rng);
        for write in WRITERS {
            let text = write(&record);
            for body in [in_string(&text), in_string(&in_string(&text)), text] {
                let result = redacted(&body);
                assert!(!result.contains("hush"), "{body}\ngave\n{result}");
                assert_eq!(
                    result.matches("kept").count(),
                    body.matches("kept").count(),
                    "{body}\ngave\n{result}"
                );
            }
        }
    }
}

#[test]
fn no_margin_lays_a_planted_secret_open() {
    let mut rng = Rng::with_seed(17);
    for _ in 0..20 {
        let record = record(&mut rng);
        for write in WRITERS {
            for (head, margin) in MARGINS {
                let mut text = head.to_owned();
                for line in write(&record).lines() {
                    text += &format!("{margin}{line}\n");
                }
                let result = redacted(&text);
                assert!(!result.contains("hush"), "{text}\ngave\n{result}");
            }
        }
    }
}

#[test]
fn no_cut_lays_a_planted_secret_open() {
    let mut rng = Rng::with_seed(15);
    for _ in 0..120 {
        let record = record(&mut rng);
        for write in WRITERS {
            let text = write(&record);
            let cut = &text[..text.floor_char_boundary(rng.usize(1..=text.len()))];
            let result = redacted(cut);
            assert!(!result.contains("hush"), "{cut}\ngave\n{result}");
        }
    }
}

#[test]
fn a_text_with_no_secret_comes_back_byte_for_byte() {
    let mut rng = Rng::with_seed(16);
    for _ in 0..60 {
        let mut record = record(&mut rng);
        for (name, _) in record
            .iter_mut()
            .filter(|(name, _)| SECRET_NAMES.contains(name))
        {
            *name = "password_hint_shown";
        }
        for write in WRITERS {
            let text = write(&record);
            let result = redacted(&in_string(&text));
            assert_eq!(
                serde_json::from_str::<Value>(&result).unwrap()["content"],
                text
            );
        }
    }
}
