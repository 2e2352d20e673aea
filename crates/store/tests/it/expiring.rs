//! Tickets: who wins a race for one, and when it stops counting.

use std::time::Duration;

use footbridge_domain::Actor;
use footbridge_store::{Expires, Ticket, TicketKind, now};
use serde::{Deserialize, Serialize};
use sqlx::Executor;

use crate::support::{Folder, audit_lines};

const HOUR: Duration = Duration::from_secs(3_600);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Counter(u32);

impl Expires for Counter {
    const KIND: TicketKind = TicketKind::Grant;
}

fn counter(value: u32) -> Ticket<Counter> {
    Ticket::new("key", HOUR, Counter(value))
}

#[tokio::test]
async fn a_ticket_is_added_once_and_taken_once() {
    let folder = Folder::new();
    let store = folder.open().await;
    let tickets = store.expiring::<Counter>();
    assert!(tickets.add(&counter(1)).await.unwrap());
    assert!(!tickets.add(&counter(2)).await.unwrap());
    assert_eq!(
        tickets.take("key").await.unwrap().unwrap().value,
        Counter(1)
    );
    assert!(tickets.take("key").await.unwrap().is_none());
}

#[tokio::test]
async fn an_expired_ticket_makes_way_and_cannot_pass_for_its_successor() {
    let folder = Folder::new();
    let store = folder.open().await;
    let tickets = store.expiring::<Counter>();
    let mut expired = counter(1);
    expired.expires_at = now() - 1;
    tickets.put(&expired).await.unwrap();
    assert!(tickets.get("key").await.unwrap().is_none());
    assert!(tickets.list(None).await.unwrap().is_empty());
    assert!(tickets.take("key").await.unwrap().is_none());

    assert!(tickets.add(&counter(1)).await.unwrap());
    assert!(!tickets.remove_if_unchanged(&expired).await.unwrap());
}

#[tokio::test]
async fn of_two_swaps_from_one_reading_only_the_first_counts() {
    let folder = Folder::new();
    let store = folder.open().await;
    let tickets = store.expiring::<Counter>();
    tickets.add(&counter(1)).await.unwrap();
    let read = tickets.get("key").await.unwrap().unwrap();

    // The value stays the same, so only the version tells that there was a swap.
    let mut first = counter(1);
    assert!(tickets.swap(&read, &mut first).await.unwrap());
    assert!(!tickets.swap(&read, &mut counter(3)).await.unwrap());
    assert!(!tickets.remove_if_unchanged(&read).await.unwrap());
    assert_eq!(tickets.get("key").await.unwrap().unwrap().value, Counter(1));
    assert!(tickets.remove_if_unchanged(&first).await.unwrap());
}

#[tokio::test]
async fn a_ticket_that_was_stored_as_other_text_can_be_swapped() {
    let folder = Folder::new();
    let store = folder.open().await;
    let tickets = store.expiring::<Counter>();
    tickets.add(&counter(1)).await.unwrap();
    let respell = "UPDATE tickets SET value = ' 1 '";
    folder.connect().await.execute(respell).await.unwrap();

    let read = tickets.get("key").await.unwrap().unwrap();
    assert!(tickets.swap(&read, &mut counter(2)).await.unwrap());
}

#[tokio::test]
async fn only_a_step_that_changes_something_is_audited() {
    let folder = Folder::new();
    let store = folder.open().await;
    for line in ["first", "second"] {
        let audit = Actor::Operator.audit(line);
        let tickets = store.expiring::<Counter>().audited(&audit);
        tickets.add(&counter(1)).await.unwrap();
    }
    assert_eq!(audit_lines(&store).await, ["first"]);
}

#[tokio::test]
async fn each_name_has_slots_of_its_own() {
    let folder = Folder::new();
    let store = folder.open().await;
    let tickets = store.expiring::<Counter>();
    let gets_slot = async |name| tickets.take_slot(name, 2, HOUR).await.unwrap().is_some();
    assert!(gets_slot("ann").await);
    assert!(gets_slot("ann").await);
    assert!(!gets_slot("ann").await);
    assert!(gets_slot("bob").await);
}
