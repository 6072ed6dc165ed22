// A GAME_TITLE bot in Rust. Try it with: cardhall play GAME_NAME THIS_FILE OPPONENTS
//
// The questions: GAME_QUESTIONS
// The view's fields: VIEW_FIELDS

#![allow(dead_code)]

use std::io::BufRead;
use std::iter::Peekable;
use std::str::Chars;

/// Gives the place of a move in `legal`. `history` has every event of this game so far.
fn choose(asked: &str, view: &Json, legal: &[Json], history: &[Json]) -> usize {
    if history.is_empty() {
        eprintln!("{}, with {} cards", asked, view["hand"].items().len());
    }
    random() as usize % legal.len()
}

/// Drawn from the seat's seed, so that a match repeats. For a search, seed a generator with it.
fn random() -> u32 {
    #[link(wasm_import_module = "wasi_snapshot_preview1")]
    extern "C" {
        fn random_get(buffer: *mut u8, size: usize) -> i32;
    }
    let mut bytes = [0; 4];
    unsafe { random_get(bytes.as_mut_ptr(), bytes.len()) };
    u32::from_le_bytes(bytes)
}

// ---- The rest reads the questions and prints the answers. ----

/// One value of JSON: `view["hand"].items()[0].text()`, or `.number()`.
#[derive(Clone, Debug, PartialEq)]
enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    fn number(&self) -> f64 {
        if let Json::Number(number) = self { *number } else { 0.0 }
    }
    fn text(&self) -> &str {
        if let Json::Text(text) = self { text } else { "" }
    }
    fn items(&self) -> &[Json] {
        if let Json::List(items) = self { items } else { &[] }
    }
}

impl std::ops::Index<&str> for Json {
    type Output = Json;
    fn index(&self, name: &str) -> &Json {
        let fields: &[(String, Json)] = if let Json::Object(fields) = self { fields } else { &[] };
        fields.iter().find(|field| field.0 == name).map_or(&Json::Null, |field| &field.1)
    }
}

fn read_text(at: &mut Peekable<Chars>) -> String {
    let mut text = String::new();
    at.next();
    while let Some(letter) = at.next().filter(|letter| *letter != '"') {
        text.push(match (letter == '\\').then(|| at.next().unwrap()) {
            Some('n') => '\n',
            Some('t') => '\t',
            escaped => escaped.unwrap_or(letter),
        });
    }
    text
}

/// The referee's JSON is always well formed, and has no spaces between its parts.
fn read_json(at: &mut Peekable<Chars>) -> Json {
    if at.peek() == Some(&'"') {
        Json::Text(read_text(at))
    } else if at.next_if_eq(&'[').is_some() {
        let mut items = Vec::new();
        while at.next_if_eq(&']').is_none() {
            items.push(read_json(at));
            at.next_if_eq(&',');
        }
        Json::List(items)
    } else if at.next_if_eq(&'{').is_some() {
        let mut fields = Vec::new();
        while at.next_if_eq(&'}').is_none() {
            let name = read_text(at);
            at.next();
            fields.push((name, read_json(at)));
            at.next_if_eq(&',');
        }
        Json::Object(fields)
    } else {
        let word: String = std::iter::from_fn(|| at.next_if(|end| !",]}".contains(*end))).collect();
        let value = word.parse().map(Json::Number).or_else(|_| word.parse().map(Json::Bool));
        value.unwrap_or(Json::Null)
    }
}

fn main() {
    let mut history = Vec::new();
    for line in std::io::stdin().lock().lines() {
        let question = read_json(&mut line.unwrap().chars().peekable());
        let view = &question["view"];
        if question["new_game"] == Json::Bool(true) {
            history.clear();
        }
        history.extend_from_slice(view["history"].items());
        let place = choose(question["asked"].text(), view, question["legal"].items(), &history);
        // Any other legal move can be sent as JSON, as in: move ["R1", "R2", "R3"]
        println!("move #{}", place);
    }
}
