//! The stages of a call, from its arguments to its record.

use footbridge_domain::{Actor, Ending};
use footbridge_error::ErrorKind;
use footbridge_runtime::{Call, Consent, FormAnswer, Outcome};

use crate::support::Notes;

#[tokio::test]
async fn wrong_arguments_are_logged_and_nobody_is_asked() {
    let notes = Notes::start().await;
    let call = Call {
        tool: "update_note",
        arguments: "{}",
        consent: Consent::CanAsk,
    };
    let refusal = notes.call(&notes.ann, call).await.into_text();
    assert!(refusal.contains("id is required"), "{refusal}");
    assert_eq!(notes.log().await, [("update_note".into(), Ending::Invalid)]);
}

#[tokio::test]
async fn a_preview_sees_the_whole_record_but_not_its_secrets() {
    let notes = Notes::start().await;
    let question = notes.change(&notes.ann, Consent::CanAsk).await.into_text();
    assert!(question.contains(r#"title: "Milk" -> "Tea""#), "{question}");
    assert!(!question.contains("hush"));
    assert_eq!(notes.log().await, [("get_note".into(), Ending::Ok)]);
}

#[tokio::test]
async fn a_ticket_is_good_once_and_only_for_its_caller() {
    let notes = Notes::start().await;
    let Outcome::Ask(question) = notes.change(&notes.ann, Consent::CanAsk).await else {
        panic!("nothing was asked");
    };
    let yes = Consent::Answered {
        ticket: &question.ticket,
        answer: FormAnswer::Yes,
    };
    let stolen = notes.change(&notes.bob, yes).await.into_text();
    assert!(stolen.contains("not given for this request"), "{stolen}");
    notes.change(&notes.ann, yes).await;
    let again = notes.change(&notes.ann, yes).await.into_text();
    assert!(again.contains("used already"), "{again}");
    assert_eq!(notes.changes_sent(), 1);
}

#[tokio::test]
async fn a_member_is_not_served_a_draft() {
    let notes = Notes::start().await;
    let member = Actor::User(notes.ann.clone());
    let refusal = notes.registry.draft(&member, "notes").await.err().unwrap();
    assert_eq!(refusal.kind(), ErrorKind::Forbidden);
    let served = notes.registry.draft(&Actor::Operator, "notes").await;
    assert!(served.unwrap().live().is_some());
}
