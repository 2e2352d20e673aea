//! Reads a text that is mostly one long list in one pass, and builds only the part of the list that
//! is wanted.

use std::ops::Range;

use jiter::Peek;

use super::Json;
use super::read::{Reader, Stop, borrow};

/// How many objects may stand around the list.
const ENVELOPES: usize = 2;

pub enum Fate<S> {
    Gone,
    Whole,
    Sifted(S),
}

pub trait Sift {
    /// `place` is the member's position in its object.
    fn fate(&mut self, place: usize, name: &str) -> Fate<&mut Self>;
}

/// What to build of a list, besides its head and its last item. Any other object in it is left
/// empty.
pub struct Wanted<S> {
    pub items: Range<usize>,
    pub sieve: Option<S>,
}

/// The first items of a list, from which to decide about the others.
pub struct Head<'h, 'a> {
    /// With dots between the names.
    pub path: &'h str,
    pub items: &'h [Json<'a>],
    pub bytes: usize,
}

struct Skimmer<'a, P> {
    reader: Reader<'a>,
    head: usize,
    plan: P,
    has_skimmed: bool,
    /// No name in the envelope could be taken for more or less than one step of a path.
    has_plain_names: bool,
}

impl<'a> Json<'a> {
    /// `plan` is shown the first `head` items of each longer list, until it wants only a part of
    /// one. Gives `None` for a text that must be left to [`Json::parse`].
    pub fn skim<S: Sift>(
        text: &'a str,
        head: usize,
        plan: impl FnMut(Head<'_, 'a>) -> Option<Wanted<S>>,
    ) -> Option<Self> {
        let mut skimmer = Skimmer {
            reader: Reader::new(text),
            head,
            plan,
            has_skimmed: false,
            has_plain_names: true,
        };
        let first = skimmer.reader.tokens.peek().ok()?;
        let tree = skimmer.envelope(first, 0, "").ok()?;
        skimmer.reader.tokens.finish().ok()?;
        Some(tree).filter(|_| skimmer.has_plain_names || !skimmer.has_skimmed)
    }
}

impl<'a, S: Sift, P: FnMut(Head<'_, 'a>) -> Option<Wanted<S>>> Skimmer<'a, P> {
    fn envelope(&mut self, peek: Peek, depth: usize, path: &str) -> Result<Json<'a>, Stop> {
        if peek == Peek::Array && !self.has_skimmed {
            return self.list(depth, path);
        } else if peek != Peek::Object || depth == ENVELOPES {
            return self.reader.whole(peek, depth);
        }
        let text = self.reader.text;
        let mut members = Vec::new();
        let mut next = self
            .reader
            .tokens
            .known_object()?
            .map(|key| borrow(text, key));
        while let Some(name) = next {
            self.has_plain_names &= !name.is_empty() && !name.contains(['.', '*']);
            let peek = self.reader.tokens.peek()?;
            let dot = if depth == 0 { "" } else { "." };
            let may_lead_on =
                peek == Peek::Array || (peek == Peek::Object && depth + 1 < ENVELOPES);
            let member = if may_lead_on {
                self.envelope(peek, depth + 1, &[path, dot, &name].concat())?
            } else {
                self.reader.whole(peek, depth + 1)?
            };
            members.push((name, member));
            next = self.reader.tokens.next_key()?.map(|key| borrow(text, key));
        }
        Ok(Json::object(members))
    }

    fn list(&mut self, depth: usize, path: &str) -> Result<Json<'a>, Stop> {
        let reader = &mut self.reader;
        let mut items = Vec::new();
        let mut wanted = None;
        let start = reader.tokens.current_index();
        let mut last_start = start;
        let mut next = reader.tokens.known_array()?;
        while let Some(peek) = next {
            last_start = reader.tokens.current_index();
            if items.len() == self.head {
                wanted = (self.plan)(Head {
                    path,
                    items: &items,
                    bytes: last_start - start,
                });
            }
            let item = match wanted.as_mut().filter(|_| peek == Peek::Object) {
                Some(wanted) if !wanted.items.contains(&items.len()) => reader
                    .tokens
                    .known_skip(peek)
                    .map(|()| Json::Object(Vec::new()))?,
                Some(Wanted {
                    sieve: Some(sieve), ..
                }) => reader.sifted(depth + 1, sieve)?,
                _ => reader.whole(peek, depth + 1)?,
            };
            items.push(item);
            next = reader.tokens.array_step()?;
        }
        if let Some(last) = items.last_mut().filter(|_| wanted.is_some()) {
            let mut again = Reader::new(reader.text.get(last_start..).unwrap_or_default());
            let peek = again.tokens.peek()?;
            *last = again.whole(peek, depth + 1)?;
            self.has_skimmed = true;
        }
        Ok(Json::Array(items))
    }
}

impl<'a> Reader<'a> {
    /// Reads an object. The sieve's paths bound how deep this goes.
    fn sifted(&mut self, depth: usize, sieve: &mut impl Sift) -> Result<Json<'a>, Stop> {
        let mut members = self.room_for_members(depth);
        let mut place = 0;
        let mut next = self.tokens.known_object()?;
        while let Some(key) = next {
            match sieve.fate(place, key) {
                Fate::Gone => self.tokens.next_skip()?,
                fate => {
                    let member = Self::add_member(self.text, key, &mut members);
                    match (fate, self.tokens.peek()?, member) {
                        (Fate::Sifted(inner), Peek::Object, Some(member)) => {
                            *member = self.sifted(depth + 1, inner)?
                        }
                        (_, peek, Some(member)) => self.value(peek, depth + 1, member)?,
                        (.., None) => break,
                    }
                }
            }
            next = self.tokens.next_key()?;
            place += 1;
        }
        Ok(self.finish_object(depth, members))
    }
}
